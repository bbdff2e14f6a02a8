#pragma once

#include "physics/bonded/geometry.h"

namespace brisk {

/// No energy from `low` to `high`, k/2 times the squared excess outside, and a constant force past `linear_from`.
struct FlatBottomedBond {
    static constexpr int atom_count = 2;

    template <class Real>
    struct Parameters {
        Real low, high, largest_excess, stiffness;
    };

    /// The three lengths must not fall.
    static Parameters<double> prepare(double low, double high, double linear_from, double stiffness) {
        return {low, high, linear_from - high, stiffness};
    }

    template <class Real>
    static ListedTerm<Real, 2> evaluate(const Arms<Real, 2>& arms, const Parameters<Real>& p) {
        const Extension<Real> r(arms[0]);
        const Real excess = r.length - min(max(r.length, p.low), p.high);
        const Real capped = min(excess, p.largest_excess);
        const Real slope = p.stiffness * capped;
        return {slope * (excess - 0.5 * capped), {r.pull(slope)}};
    }
};

}  // namespace brisk
