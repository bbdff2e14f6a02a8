#pragma once

#include <optional>
#include <string>

#include "plan/backend.h"

namespace brisk {

struct Neighbour {
    std::size_t atom;
    double distance;
    bool overlaps;  ///< It is within a hundredth of the cut-off.
};

/// The nearest atom inside the cut-off. Bonded partners, which are meant to be near, count only if they overlap.
std::optional<Neighbour> nearest_neighbour(std::size_t atom, const System& system, const State& state);

/// Says which atom went wrong and when. `start` is the run's first state, where an overlap is the usual cause.
std::string fault_message(const AtomFault& fault, const System& system, const State& start);

}  // namespace brisk
