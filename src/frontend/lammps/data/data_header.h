#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "frontend/lammps/state/world.h"
#include "io/line_reader.h"

namespace brisk::lammps {

/// What a data file promises before its first section.
struct DataHeader {
    std::int64_t atoms = 0;
    int atom_types = 0;
    std::array<std::int64_t, 4> terms{};
    std::array<int, 4> term_types{};
    Vec3d lo{-0.5, -0.5, -0.5}, hi{0.5, 0.5, 0.5};
    std::optional<Vec3d> tilts;
    std::int64_t cross_terms = 0;
    bool has_sections = false;  ///< If so, the reader stands on the first one's heading.
};

/// Reads from the line after the title.
DataHeader read_data_header(LineReader& reader, const World& world);

/// Whether a line is a section's heading, and not numbers.
bool is_heading(const Words& words);

}  // namespace brisk::lammps
