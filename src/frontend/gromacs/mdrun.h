#pragma once

#include "frontend/gromacs/input/run_input.h"
#include "frontend/gromacs/options.h"

namespace brisk::gromacs {

/// Shows the problems of the input, and throws Error if they stand in the way of a run.
RunInput runnable_input(const MdrunOptions& options, Problems& problems);

/// Runs an input and returns the exit status. Throws Error with the user's message.
int run_mdrun(MdrunOptions options);

/// Runs the replicas side by side. One that fails says so, and the others go on.
int run_in_folders(const MdrunOptions& options);

}  // namespace brisk::gromacs
