#pragma once

#include "physics/bonded/geometry.h"

namespace brisk {

/// E = c0 + c1 cos w + c2 cos^2 w. At atom 1, w is the angle between the bond to atom 3 and the plane of those to atoms
/// 0 and 2. It is zero for a flat centre, and past 90 degrees where that bond leans over the other two.
struct Inversion {
    static constexpr int atom_count = 4;

    template <class Real>
    struct Parameters {
        Real c0, c1, c2;
    };

    static Parameters<double> prepare(double c0, double c1, double c2) { return {c0, c1, c2}; }

    template <class Real>
    static ListedTerm<Real, 4> evaluate(const Arms<Real, 4>& arms, const Parameters<Real>& p) {
        const std::array<Vec3<Real>, 3> s = spokes_of<Real>(arms);
        const Lift<Real> lift(s[0], s[1], s[2]);
        const Real lean = dot(s[2], s[0]) * rsqrt(squared_length(s[0])) + dot(s[2], s[1]) * rsqrt(squared_length(s[1]));
        const Real side = select(lean > 0.0, Real(-1.0), Real(1.0));
        const Real cosine = side * lift.cosine();
        return {(p.c2 * cosine + p.c1) * cosine + p.c0,
                pulls_of_spokes<Real>(lift.pulls(-side * lift.sine() * (2.0 * p.c2 * cosine + p.c1)))};
    }
};

}  // namespace brisk
