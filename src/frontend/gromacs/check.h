#pragma once

#include <span>
#include <string>

#include "frontend/gromacs/input/problems.h"

namespace brisk::gromacs {

/// Judges by the extension. A folder counts too.
bool is_gromacs_input(const std::string& path);

/// Checks each file, and each .mdp file together with topology, coordinates and index as far as they are given. A
/// second file of coordinates is that of the restraints. A folder stands for the files in it that have grompp's names.
void check_files(std::span<const std::string> paths, Problems& problems);

}  // namespace brisk::gromacs
