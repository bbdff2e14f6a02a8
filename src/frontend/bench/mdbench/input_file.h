#pragma once

#include <string>

#include "frontend/gromacs/input/run_input.h"

namespace brisk::bench {

/// The first frame of a .dmp, .gro or .pdb file, in the file's own unit of length.
gromacs::Configuration read_atoms(const std::string& path);

}  // namespace brisk::bench
