#pragma once

#include "frontend/gromacs/input/run_input.h"
#include "frontend/gromacs/options.h"

namespace brisk::gromacs {

/// Shows the problems of the input, and throws Error if they stand in the way of a run.
RunInput runnable_input(const MdrunOptions& options, Problems& problems);

/// Runs an input and returns the exit status. Throws Error with the user's message.
int run_mdrun(MdrunOptions options);

}  // namespace brisk::gromacs
