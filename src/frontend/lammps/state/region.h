#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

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

/// A region as the script defined it. Variables may change its size and place.
struct RegionRecipe {
    using ValueOf = std::function<double(std::string_view reference)>;

    std::vector<std::string> variables;  ///< As v_name.
    std::function<Region(const ValueOf&)> make;
};

}  // namespace brisk::lammps
