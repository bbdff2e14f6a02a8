#include "frontend/gromacs/input/problems.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace brisk::gromacs {

void Problems::add(Severity severity, std::string_view place, std::string_view text) {
    add(severity, fmt::format("{}: {}", place, text));
}

void Problems::add(Severity severity, std::string message) {
    if (std::ranges::any_of(list_, [&](const Problem& old) { return old.message == message; })) {
        return;
    }
    if (++counts_[static_cast<int>(severity)] <= most_kept) {
        list_.push_back({severity, std::move(message)});
    }
}

}  // namespace brisk::gromacs
