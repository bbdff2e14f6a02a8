#pragma once

#include <string_view>

#include "frontend/lammps/compute/structure/neighbors.h"
#include "physics/pair_term.h"

namespace brisk::lammps {

/// Throws Error unless the pair style is a sum over pairs of atoms.
void require_pairwise(const System& system, std::string_view compute_style);

/// What the pair style gives two atoms, with their special weights.
PairTerm<double> term_between(const Snapshot& now, const System& system, std::size_t atom, const Neighbor& other);

}  // namespace brisk::lammps
