#pragma once

#include <string>

namespace brisk::gromacs {

/// Throws Error if `back_up` would, or if the file could not be written then, or if another run is writing it. Changes
/// nothing.
void check_output(const std::string& path);

/// Renames an existing file to #name.N#, with the first N that is free, unless GMX_MAXBACKUP is negative. Returns
/// `path`.
const std::string& back_up(const std::string& path);

}  // namespace brisk::gromacs
