#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/lammps/state/domain.h"
#include "model/expression.h"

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

/// The point of one face of a region that is nearest to an atom.
struct Contact {
    Expression exists;
    Vec3<Expression> away;  ///< From that point to the atom.
};

/// A region in a step program.
struct TracedRegion {
    std::function<Expression(const Vec3<Expression>&)> contains;
    /// From inside, one with each face; from outside, the nearest. None exists for a point on the other side.
    std::function<std::vector<Contact>(const Vec3<Expression>&, bool from_inside)> contacts;
};

/// A region as the script defined it. Variables may change its size and place.
struct RegionRecipe {
    template <class Real>
    using Lookup = std::function<Real(std::string_view reference)>;

    std::vector<std::string> variables;  ///< As v_name.
    std::function<Region(const Lookup<double>&)> make;
    std::function<TracedRegion(const Lookup<Expression>&)> trace;
};

}  // namespace brisk::lammps
