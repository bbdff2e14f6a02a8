#pragma once

#include "physics/bonded/geometry.h"

namespace brisk {

/// Couples the bonds of an angle to the distance that it spans: E = k (r02 - c) (r01 - a + r12 - b).
struct BondSpanCross {
    static constexpr int atom_count = 3;

    template <class Real>
    struct Parameters {
        Real both_lengths, span, stiffness;
    };

    static Parameters<double> prepare(double first_length, double second_length, double span, double stiffness) {
        return {first_length + second_length, span, stiffness};
    }

    template <class Real>
    static ListedTerm<Real, 3> evaluate(const Arms<Real, 3>& arms, const Parameters<Real>& p) {
        const Extension<Real> first(arms[0]);
        const Extension<Real> second(arms[1]);
        const Extension<Real> span(arms[0] + arms[1]);
        const Real bond_excess = first.length + second.length - p.both_lengths;
        const Real bond_slope = p.stiffness * (span.length - p.span);
        const Vec3<Real> on_span = span.pull(p.stiffness * bond_excess);
        return {bond_slope * bond_excess, {first.pull(bond_slope) + on_span, second.pull(bond_slope) + on_span}};
    }
};

}  // namespace brisk
