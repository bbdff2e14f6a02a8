#pragma once

#include <optional>
#include <string>

#include "frontend/gromacs/input/mdp.h"
#include "frontend/gromacs/input/topology.h"

namespace brisk::gromacs {

/// Reads a .top file and all that it includes, and prepares its molecules as the .mdp file asks. The blocks have no
/// anchors yet. There is no result if the topology has an error.
std::optional<Topology> read_topology(const std::string& path, const Preparation& preparation, Problems& problems);

}  // namespace brisk::gromacs
