#pragma once

#include <functional>
#include <optional>

#include "frontend/lammps/state/domain.h"

namespace brisk::lammps {

struct Region {
    /// The surface counts as inside.
    std::function<bool(const Vec3d&)> contains = [](const Vec3d&) { return true; };
    Bounds bounds;
    /// For a prism, which create_box turns into a triclinic box: its corners before tilting, and xy, xz and yz.
    struct Prism {
        Bounds corners;
        Vec3d tilts;
    };
    std::optional<Prism> prism;
};

}  // namespace brisk::lammps
