#pragma once

#include <span>
#include <string>
#include <vector>

#include "frontend/gromacs/options.h"

namespace brisk::gromacs {

/// Takes the flags of mdrun and grompp, completes the names of files as they do, and returns the other arguments.
/// Throws Error for a flag that is wrong or unsupported.
std::vector<std::string> take_mdrun_flags(std::span<const std::string> arguments, MdrunOptions& options);

}  // namespace brisk::gromacs
