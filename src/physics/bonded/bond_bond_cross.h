#pragma once

#include "physics/bonded/geometry.h"

namespace brisk {

/// Couples the two bonds of an angle: E = k (r01 - a) (r12 - b).
struct BondBondCross {
    static constexpr int atom_count = 3;

    template <class Real>
    struct Parameters {
        Real first_length, second_length, stiffness;
    };

    static Parameters<double> prepare(double first_length, double second_length, double stiffness) {
        return {first_length, second_length, stiffness};
    }

    template <class Real>
    static ListedTerm<Real, 3> evaluate(const Arms<Real, 3>& arms, const Parameters<Real>& p) {
        const Extension<Real> first(arms[0]);
        const Extension<Real> second(arms[1]);
        const Real first_excess = first.length - p.first_length;
        const Real first_slope = p.stiffness * (second.length - p.second_length);
        return {first_slope * first_excess, {first.pull(first_slope), second.pull(p.stiffness * first_excess)}};
    }
};

}  // namespace brisk
