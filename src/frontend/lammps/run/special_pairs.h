#pragma once

#include "frontend/lammps/state/world.h"
#include "model/system.h"

namespace brisk::lammps {

/// The pairs up to three bonds apart, by the shortest path, less those whose weights are all one.
SpecialPairs find_special_pairs(const World& world);

/// How many bonds apart two atoms are if both of their weights are zero, and otherwise zero.
int weightless_bonds_apart(const SpecialPairs& pairs, const SpecialWeights& weights, std::size_t atom,
                           std::size_t other);

}  // namespace brisk::lammps
