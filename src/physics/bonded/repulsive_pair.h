#pragma once

#include "physics/bonded/geometry.h"
#include "physics/pair/whole_power_mie.h"

namespace brisk {

/// Mie's form up to its minimum, and raised so that it ends at zero there.
struct RepulsivePair {
    static constexpr int atom_count = 2;

    template <class Real>
    struct Parameters {
        WholePowerMie::Parameters<Real> well;
        Real squared_range, depth;
    };

    static Parameters<double> prepare(double epsilon, double sigma, int m, int n) {
        const double range = sigma * std::pow(static_cast<double>(m) / n, 1.0 / (m - n));
        return {WholePowerMie::prepare(epsilon, sigma, m, n), square(range), epsilon};
    }

    template <class Real>
    static ListedTerm<Real, 2> evaluate(const Arms<Real, 2>& arms, const Parameters<Real>& p) {
        const auto r = Distance<Real>::from_squared(squared_length(arms[0]));
        const PairTerm<Real> term = WholePowerMie::evaluate(r, p.well);
        const auto inside = r.squared < p.squared_range;
        return {select(inside, term.energy + p.depth, Real(0.0)),
                {select(inside, term.force_over_r, Real(0.0)) * arms[0]}};
    }
};

}  // namespace brisk
