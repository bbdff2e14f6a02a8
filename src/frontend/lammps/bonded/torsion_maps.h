#pragma once

#include <cstddef>

namespace brisk::lammps {

/// The maps of fix cmap have a point every 15 degrees.
constexpr std::size_t torsion_map_side = 24;
constexpr std::size_t torsion_map_size = torsion_map_side * torsion_map_side;

}  // namespace brisk::lammps
