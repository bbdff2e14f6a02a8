#pragma once

#include <array>
#include <vector>

#include "base/vec3.h"

namespace brisk::lammps {

struct Lattice {
    using Matrix = std::array<Vec3d, 3>;
    static constexpr Matrix identity{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

    Matrix cell = identity;      ///< Rows are the edges a1, a2 and a3, before scaling.
    Matrix rotation = identity;  ///< Rows are the crystal directions along x, y and z.
    double scale = 1;
    Vec3d offset;
    Vec3d spacing{1, 1, 1};    ///< What "lattice units" means along each axis.
    std::vector<Vec3d> basis;  ///< Empty for the style "none".

    /// From multiples of the edges to box coordinates. Velocities may be seeded from the bits of the result, so the
    /// order of operations matters.
    Vec3d to_box(const Vec3d& site) const {
        const Vec3d crystal = scale * (site.x * cell[0] + site.y * cell[1] + site.z * cell[2]);
        return Vec3d{dot(rotation[0], crystal), dot(rotation[1], crystal), dot(rotation[2], crystal)} + offset;
    }

    Vec3d from_box(const Vec3d& position) const {
        const Vec3d p = position - offset;
        const Vec3d crystal = p.x * rotation[0] + p.y * rotation[1] + p.z * rotation[2];
        return (1 / (scale * cell_volume())) * Vec3d{dot(crystal, cross(cell[1], cell[2])),
                                                     dot(crystal, cross(cell[2], cell[0])),
                                                     dot(crystal, cross(cell[0], cell[1]))};
    }

    double cell_volume() const { return dot(cell[0], cross(cell[1], cell[2])); }
};

}  // namespace brisk::lammps
