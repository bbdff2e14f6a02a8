#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "frontend/gromacs/input/topology.h"

namespace brisk::gromacs {

struct IndexGroup {
    std::string name;
    /// From zero. A function, since a run uses few of the default groups and each may have millions of atoms.
    std::function<std::vector<std::int32_t>()> atoms;
};

/// Reads an .ndx file, and throws Error at its first fault.
std::vector<IndexGroup> read_index(const std::string& path);

/// System, Protein, Water and the others that hold without an index file. They refer to `topology`.
std::vector<IndexGroup> default_groups(const Topology& topology);

}  // namespace brisk::gromacs
