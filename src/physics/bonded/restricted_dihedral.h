#pragma once

#include "physics/bonded/restricted_angle.h"

namespace brisk {

/// A dihedral that cannot become planar: E = k/2 (cos phi - cos phi0)^2 / sin^2 phi.
struct RestrictedDihedral {
    static constexpr int atom_count = 4;

    template <class Real>
    struct Parameters {
        Real cosine, stiffness;
    };

    static Parameters<double> prepare(double angle, double stiffness) { return {cos(angle), stiffness}; }

    template <class Real>
    static ListedTerm<Real, 4> evaluate(const Arms<Real, 4>& arms, const Parameters<Real>& p) {
        const Twist<Real> twist(arms[0], arms[1], arms[2]);
        const ValueAndSlope<Real> energy = restricted_well(twist.cosine, twist.sine, p.cosine, p.stiffness);
        return {energy.value, twist.pulls(energy.slope)};
    }
};

}  // namespace brisk
