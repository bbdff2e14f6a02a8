#pragma once

#include "physics/bonded/geometry.h"

namespace brisk {

/// E = k/2 (theta - theta0)^2.
struct HarmonicAngle {
    static constexpr int atom_count = 3;

    template <class Real>
    struct Parameters {
        Real angle, stiffness;
    };

    static Parameters<double> prepare(double angle, double stiffness) { return {angle, stiffness}; }

    template <class Real>
    static ListedTerm<Real, 3> evaluate(const Arms<Real, 3>& arms, const Parameters<Real>& p) {
        const Bend<Real> bend(arms[0], arms[1]);
        const Real excess = bend.angle() - p.angle;
        const Real slope = p.stiffness * excess;
        return {0.5 * slope * excess, bend.pulls(slope)};
    }
};

}  // namespace brisk
