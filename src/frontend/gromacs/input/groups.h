#pragma once

#include <string>

#include "frontend/gromacs/input/mdp.h"
#include "frontend/gromacs/input/run_input.h"

namespace brisk::gromacs {

/// Fills in the groups that the .mdp file names, and gives the parameters of "rest" groups and the degrees of freedom.
/// Without an index file the default groups hold.
void assign_groups(RunInput& input, const Preparation& preparation, const std::string& index_file, Problems& problems);

}  // namespace brisk::gromacs
