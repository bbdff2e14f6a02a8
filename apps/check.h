#pragma once

#include <string>
#include <vector>

#include "frontend/gromacs/options.h"
#include "frontend/lammps/interpreter.h"

namespace brisk {

// Each lists what is wrong or unsupported, and returns the exit status.

/// Files that GROMACS does not know by their extensions are taken as LAMMPS scripts.
int check_inputs(const std::vector<std::string>& paths, lammps::ScriptOptions script);
int check_inputs(const gromacs::InputFiles& files);

}  // namespace brisk
