#pragma once

#include <cstddef>

#include "frontend/lammps/formula/snapshot.h"

// Back ends let atoms pass a fixed face. LAMMPS loses such an atom when it next builds its lists, which is at the start
// of a run and whenever an atom has moved by half the skin.

namespace brisk::lammps {

/// Throws Error, naming the first lost atom.
void refuse_lost_atoms(const Snapshot& now);

/// Removes the atoms further than `margin` beyond a fixed face, and returns how many there were.
std::size_t remove_lost_atoms(World& world, double margin);

}  // namespace brisk::lammps
