#pragma once

#include "frontend/gromacs/input/topology.h"
#include "model/state.h"

namespace brisk::gromacs {

/// Moves atoms by box vectors until each is next to those that it is bonded to. Images are left as they were.
void make_molecules_whole(const Topology& topology, State& state);

}  // namespace brisk::gromacs
