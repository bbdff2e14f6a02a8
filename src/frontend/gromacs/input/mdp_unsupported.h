#pragma once

#include "frontend/gromacs/input/mdp_file.h"

namespace brisk::gromacs {

/// Deals with the keys that have no place in Parameters: refuses those that turn on physics which Brisk lacks, and
/// accepts those that are obsolete or have no bearing on the result.
void read_remaining_keys(MdpFile& file);

}  // namespace brisk::gromacs
