#pragma once

#include <string>

#include <array>
#include <cstdint>

#include "frontend/lammps/data/data_header.h"
#include "frontend/lammps/job.h"

namespace brisk::lammps {

/// How a data file's contents join what is there already.
struct DataPlacement {
    std::int64_t id_offset = 0, molecule_offset = 0;
    int type_offset = 0;
    std::array<int, 4> term_type_offsets{};
    Vec3d shift;
    Groups groups = group_all;
    std::string cross_term_section;  ///< The heading that fix cmap reads, if any.
    bool skips_coefficients = false;
};

/// Reads all sections into a world whose box and type counts are set, and checks them against the header.
void read_data_sections(Job& job, LineReader& reader, const DataHeader& header, const DataPlacement& placement);

}  // namespace brisk::lammps
