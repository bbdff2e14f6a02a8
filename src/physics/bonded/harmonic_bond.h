#pragma once

#include "physics/bonded/geometry.h"

namespace brisk {

/// E = k/2 (r - r0)^2.
struct HarmonicBond {
    static constexpr int atom_count = 2;

    template <class Real>
    struct Parameters {
        Real length, stiffness;
    };

    static Parameters<double> prepare(double length, double stiffness) { return {length, stiffness}; }

    template <class Real>
    static ListedTerm<Real, 2> evaluate(const Arms<Real, 2>& arms, const Parameters<Real>& p) {
        const Extension<Real> r(arms[0]);
        const Real excess = r.length - p.length;
        const Real slope = p.stiffness * excess;
        return {0.5 * slope * excess, {r.pull(slope)}};
    }
};

}  // namespace brisk
