#pragma once

#include <span>
#include <vector>

#include "model/state.h"
#include "model/system.h"

namespace brisk {

/// An atom, and the one that it is constrained to; the same again if there is none.
struct DumbBell {
    std::int32_t atom, partner;
};

/// The frequencies at which a dumb-bell would shake and rock if its neighbours stood still. They are zero in a gas.
struct Cage {
    double shaking = 0, rocking = 0;
};

/// For each set of samples the median, from the curvature of the pair layers. Listed terms would only add to it.
std::vector<Cage> typical_cages(const System& system, const State& state, std::span<const std::vector<DumbBell>> sets);

}  // namespace brisk
