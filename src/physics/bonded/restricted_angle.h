#pragma once

#include "physics/bonded/geometry.h"
#include "physics/spline.h"

namespace brisk {

/// k/2 (cos x - rest_cosine)^2 / sin^2 x, and its derivative by x.
template <class Real>
ValueAndSlope<Real> restricted_well(const Real& cosine, const Real& sine, const Real& rest_cosine,
                                    const Real& stiffness) {
    const Real inverse_sine = 1.0 / sine;
    const Real ratio = (cosine - rest_cosine) * inverse_sine;
    return {0.5 * stiffness * square(ratio), -stiffness * ratio * (1.0 + ratio * cosine * inverse_sine)};
}

/// A joint that cannot straighten: E = k/2 (cos theta - cos theta0)^2 / sin^2 theta.
struct RestrictedAngle {
    static constexpr int atom_count = 3;

    template <class Real>
    struct Parameters {
        Real cosine, stiffness;
    };

    static Parameters<double> prepare(double angle, double stiffness) { return {cos(angle), stiffness}; }

    template <class Real>
    static ListedTerm<Real, 3> evaluate(const Arms<Real, 3>& arms, const Parameters<Real>& p) {
        const Bend<Real> bend(arms[0], arms[1]);
        const ValueAndSlope<Real> energy = restricted_well(bend.cosine, bend.sine, p.cosine, p.stiffness);
        return {energy.value, bend.pulls(energy.slope)};
    }
};

}  // namespace brisk
