#pragma once

#include "physics/bonded/geometry.h"

namespace brisk {

/// E = k/2 (chi - chi0)^2, where chi is the mean of the three Wilson angles at atom 1.
struct WilsonImproper {
    static constexpr int atom_count = 4;

    template <class Real>
    struct Parameters {
        Real angle, stiffness;
    };

    static Parameters<double> prepare(double angle, double stiffness) { return {angle, stiffness}; }

    template <class Real>
    static ListedTerm<Real, 4> evaluate(const Arms<Real, 4>& arms, const Parameters<Real>& p) {
        const std::array<Vec3<Real>, 3> s = spokes_of<Real>(arms);
        const std::array lifts{Lift<Real>(s[0], s[1], s[2]), Lift<Real>(s[1], s[2], s[0]),
                               Lift<Real>(s[2], s[0], s[1])};
        const Real excess = (lifts[0].angle() + lifts[1].angle() + lifts[2].angle()) * (1.0 / 3) - p.angle;
        const Real slope = p.stiffness * excess * (1.0 / 3);
        const std::array on{lifts[0].pulls(slope), lifts[1].pulls(slope), lifts[2].pulls(slope)};
        return {1.5 * slope * excess,
                pulls_of_spokes<Real>(
                    {on[0][0] + on[1][2] + on[2][1], on[0][1] + on[1][0] + on[2][2], on[0][2] + on[1][1] + on[2][0]})};
    }
};

}  // namespace brisk
