#pragma once

#include "frontend/lammps/state/world.h"
#include "model/system.h"

namespace brisk::lammps {

/// The pairs up to three bonds apart, by the shortest path, less those whose weights are all one.
SpecialPairs find_special_pairs(const World& world);

}  // namespace brisk::lammps
