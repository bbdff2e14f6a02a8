#pragma once

#include "physics/bonded/geometry.h"

namespace brisk {

/// E = k/2 (cos theta - cos theta0)^2.
struct CosineAngle {
    static constexpr int atom_count = 3;

    template <class Real>
    struct Parameters {
        Real cosine, stiffness;
    };

    static Parameters<double> prepare(double angle, double stiffness) { return {cos(angle), stiffness}; }

    template <class Real>
    static ListedTerm<Real, 3> evaluate(const Arms<Real, 3>& arms, const Parameters<Real>& p) {
        const Bend<Real> bend(arms[0], arms[1]);
        const Real excess = bend.cosine - p.cosine;
        const Real slope = p.stiffness * excess;
        return {0.5 * slope * excess, bend.pulls_by_cosine(slope)};
    }
};

}  // namespace brisk
