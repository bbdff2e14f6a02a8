#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/vec3.h"

namespace brisk::lammps {

/// A molecule as its file has it. Atoms and types count from zero; vectors that the file lacks are empty.
struct MoleculeTemplate {
    struct Terms {
        std::vector<std::int32_t> types, atoms;
    };

    std::vector<Vec3d> positions;
    std::vector<std::int32_t> types;
    std::vector<double> charges;
    std::vector<std::int64_t> molecules;  ///< From one.
    std::array<Terms, 4> terms;           ///< Bonds, angles, dihedrals and impropers.
};

}  // namespace brisk::lammps
