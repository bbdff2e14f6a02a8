#pragma once

#include "physics/listed_term.h"

namespace brisk {

/// GROMOS's bond: E = k/4 (r^2 - r0^2)^2.
struct SquaredLengthBond {
    static constexpr int atom_count = 2;

    template <class Real>
    struct Parameters {
        Real squared_rest, stiffness;
    };

    static Parameters<double> prepare(double length, double stiffness) { return {square(length), stiffness}; }

    template <class Real>
    static ListedTerm<Real, 2> evaluate(const Arms<Real, 2>& arms, const Parameters<Real>& p) {
        const Real shortfall = p.squared_rest - squared_length(arms[0]);
        const Real force_over_r = p.stiffness * shortfall;
        return {0.25 * force_over_r * shortfall, {force_over_r * arms[0]}};
    }
};

}  // namespace brisk
