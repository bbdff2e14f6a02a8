#pragma once

#include "frontend/gromacs/options.h"

namespace brisk::gromacs {

/// Runs an input and returns the exit status. Throws Error with the user's message.
int run_mdrun(MdrunOptions options);

}  // namespace brisk::gromacs
