#pragma once

#include <cstddef>
#include <functional>

namespace brisk::cpu {

/// Lines of numbers in an array. Complex numbers count as one.
struct Lines {
    int stride;    ///< Within a line.
    int distance;  ///< From one line to the next.
};

enum class TransformKind { from_real, forward, backward, to_real };

/// Transforms lines from one array into another, and may spoil the first. Both must start at a multiple of 16 bytes.
template <class Real>
using Transform = std::function<void(Real* from, Real* to)>;

/// Plans by estimate, not by timing, so that every run rounds alike.
template <class Real>
Transform<Real> plan_transform(TransformKind kind, int length, int line_count, Lines from, Lines to);

}  // namespace brisk::cpu
