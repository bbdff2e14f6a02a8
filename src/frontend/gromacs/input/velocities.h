#pragma once

#include <cstdint>
#include <vector>

#include "frontend/gromacs/input/topology.h"

namespace brisk::gromacs {

/// Maxwell velocities at `temperature`, with no net momentum. A seed gives the numbers that it gives in grompp, so the
/// first lines of both programs' logs can be compared.
std::vector<Vec3d> draw_velocities(const Topology& topology, double temperature, std::int64_t seed);

}  // namespace brisk::gromacs
