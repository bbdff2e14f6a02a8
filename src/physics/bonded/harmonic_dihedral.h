#pragma once

#include "physics/bonded/geometry.h"

namespace brisk {

/// E = k/2 d^2, where d is how far phi lies outside phi0 +- `half_width`, the short way round.
struct HarmonicDihedral {
    static constexpr int atom_count = 4;

    template <class Real>
    struct Parameters {
        Real cosine, sine, stiffness, half_width;
    };

    static Parameters<double> prepare(double angle, double stiffness, double half_width = 0) {
        return {cos(angle), sin(angle), stiffness, half_width};
    }

    template <class Real>
    static ListedTerm<Real, 4> evaluate(const Arms<Real, 4>& arms, const Parameters<Real>& p) {
        const Twist<Real> twist(arms[0], arms[1], arms[2]);
        const Real turn =
            atan2(twist.sine * p.cosine - twist.cosine * p.sine, twist.cosine * p.cosine + twist.sine * p.sine);
        const Real excess = turn - min(max(turn, -p.half_width), p.half_width);
        const Real slope = p.stiffness * excess;
        return {0.5 * slope * excess, twist.pulls(slope)};
    }
};

}  // namespace brisk
