#pragma once

#include <cstddef>
#include <string>

namespace brisk::lammps {

/// Which of the independent runs of one script this is.
struct Partition {
    static constexpr std::size_t most = 1024;

    std::size_t index = 0, count = 1;

    /// For files that Brisk names by itself.
    std::string file_stem() const { return count == 1 ? "brisk" : "brisk.partition" + std::to_string(index); }
};

}  // namespace brisk::lammps
