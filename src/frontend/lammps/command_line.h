#pragma once

#include <span>
#include <string>
#include <vector>

#include "frontend/lammps/interpreter.h"

namespace brisk::lammps {

/// Takes lmp's own flags, which have one dash, and returns the other arguments. Throws Error on one it does not know.
std::vector<std::string> take_lmp_flags(std::span<const std::string> arguments, ScriptOptions& options);

}  // namespace brisk::lammps
