#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <optional>

// An interval of zero stands for never.

namespace brisk::gromacs {

constexpr bool is_due(std::int64_t step, int interval) { return interval > 0 && step % interval == 0; }

/// The first step from `step` on at which one of the intervals is due.
inline std::optional<std::int64_t> next_due(std::int64_t step, std::initializer_list<int> intervals) {
    std::optional<std::int64_t> first;
    for (const int interval : intervals) {
        if (interval > 0) {
            const std::int64_t due = step + (interval - step % interval) % interval;
            first = std::min(first.value_or(due), due);
        }
    }
    return first;
}

}  // namespace brisk::gromacs
