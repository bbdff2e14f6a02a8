#pragma once

#include "physics/listed_term.h"

namespace brisk {

/// A spring to an anchor, with a stiffness for each axis: E = (kx x^2 + ky y^2 + kz z^2) / 2.
struct PositionRestraint {
    static constexpr int atom_count = 1;

    template <class Real>
    struct Parameters {
        Vec3<Real> stiffness;
    };

    static Parameters<double> prepare(const Vec3d& stiffness) { return {stiffness}; }

    template <class Real>
    static ListedTerm<Real, 1> evaluate(const Arms<Real, 1>& arms, const Parameters<Real>& p) {
        const Vec3<Real>& arm = arms[0];
        const Vec3<Real> gradient{p.stiffness.x * arm.x, p.stiffness.y * arm.y, p.stiffness.z * arm.z};
        return {0.5 * dot(gradient, arm), {-gradient}};
    }
};

}  // namespace brisk
