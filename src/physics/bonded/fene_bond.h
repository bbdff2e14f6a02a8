#pragma once

#include "physics/listed_term.h"

namespace brisk {

/// A finitely extensible spring: E = -k/2 R^2 ln(1 - r^2/R^2). Past R the force is NaN, which stops the run.
struct FeneBond {
    static constexpr int atom_count = 2;

    template <class Real>
    struct Parameters {
        Real inverse_squared_limit, stiffness, energy_scale;
    };

    static Parameters<double> prepare(double longest, double stiffness) {
        return {1 / square(longest), stiffness, -stiffness * square(longest) / 2};
    }

    template <class Real>
    static ListedTerm<Real, 2> evaluate(const Arms<Real, 2>& arms, const Parameters<Real>& p) {
        const PairTerm<Real> term = at_slack(1.0 - squared_length(arms[0]) * p.inverse_squared_limit, p);
        return {term.energy, {term.force_over_r * arms[0]}};
    }

    /// The slack is 1 - r^2/R^2.
    template <class Real>
    static PairTerm<Real> at_slack(const Real& slack, const Parameters<Real>& p) {
        return {p.energy_scale * log(slack), -p.stiffness * square(rsqrt(slack))};
    }
};

}  // namespace brisk
