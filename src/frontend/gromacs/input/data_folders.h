#pragma once

#include <filesystem>
#include <optional>
#include <vector>

namespace brisk::gromacs {

/// Where force fields and residuetypes.dat are looked for: the folders of GMXLIB, then that of one installed GROMACS,
/// found through GMXDATA, a gmx on PATH, or the usual places.
std::vector<std::filesystem::path> data_folders();

/// The first of `folders` that holds the file, with `name` appended.
std::optional<std::filesystem::path> find_file(const std::filesystem::path& name,
                                               const std::vector<std::filesystem::path>& folders);

}  // namespace brisk::gromacs
