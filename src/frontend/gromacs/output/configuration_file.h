#pragma once

#include <string>

#include "frontend/gromacs/input/topology.h"
#include "model/state.h"

namespace brisk::gromacs {

/// Writes a .pdb, a .g96 or else a .gro file. `state` may have no velocities.
void write_configuration(const std::string& path, const Topology& topology, const State& state, int threads);

}  // namespace brisk::gromacs
