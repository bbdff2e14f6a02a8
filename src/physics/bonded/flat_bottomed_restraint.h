#pragma once

#include "physics/bonded/geometry.h"

namespace brisk {

/// Keeps an atom inside a sphere, cylinder or layer about an anchor: E = k/2 times the squared distance by which it
/// has left.
struct FlatBottomedRestraint {
    static constexpr int atom_count = 1;

    template <class Real>
    struct Parameters {
        Vec3<Real> axes;
        Real radius, side, stiffness;
    };

    /// `axes` is 1 for those along which the distance counts, else 0. A negative radius keeps the atom outside.
    static Parameters<double> prepare(const Vec3d& axes, double radius, double stiffness) {
        return {axes, abs(radius), radius < 0 ? -1.0 : 1.0, stiffness};
    }

    template <class Real>
    static ListedTerm<Real, 1> evaluate(const Arms<Real, 1>& arms, const Parameters<Real>& p) {
        const Extension<Real> r(Vec3<Real>{p.axes.x * arms[0].x, p.axes.y * arms[0].y, p.axes.z * arms[0].z});
        const Real depth = max(p.side * (r.length - p.radius), Real(0.0));
        return {0.5 * p.stiffness * square(depth), {r.pull(p.stiffness * depth * p.side)}};
    }
};

}  // namespace brisk
