#pragma once

// The pairs that `neigh_modify exclude` and `include` turn off. As in LAMMPS, a mesh still acts between them.

#include "frontend/lammps/state/world.h"
#include "model/system.h"

namespace brisk::lammps {

bool is_excluded(const World& world, std::size_t atom, std::size_t other);

/// Comes before the mesh, which would give special pairs terms of their own.
void drop_excluded_special_pairs(const World& world, System& system);

/// For a system that is otherwise complete. It may give atoms types that the script does not have. Throws Error for
/// pairs that it cannot turn off.
void apply_exclusions(const World& world, System& system);

}  // namespace brisk::lammps
