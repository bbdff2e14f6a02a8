#pragma once

#include <cstdint>
#include <vector>

#include "model/protocol.h"
#include "plan/cages.h"

namespace brisk {

/// How an atom moves by heat: it swings on an arm about a centre that flies straight, until its neighbours stop it.
struct Mobility {
    double centre = 0;  ///< An inverse mass.
    double swing = 0;   ///< The inverse mass of the atom's motion across its arm.
    double arm = 0;
    Cage cage;
};

/// Atoms whose mobilities agree within about a tenth are one kind, which has the highest of them.
struct MobilityKinds {
    std::vector<Mobility> kinds;
    std::vector<std::size_t> atom_counts;  ///< For each kind.
    std::vector<std::int32_t> kind_of_atom;
};

/// Takes account of masses, constraints, virtual sites and frozen groups.
MobilityKinds classify_mobilities(const System& system, const State& state, const Protocol& protocol);

}  // namespace brisk
