#pragma once

#include "physics/listed_term.h"

namespace brisk {

/// Two smeared charges: E = q/r (1 - (1 + a r/2) exp(-a r)). Two Drude dipoles make four such pairs.
struct TholePair {
    static constexpr int atom_count = 2;

    template <class Real>
    struct Parameters {
        Real charges, screening;
    };

    /// `charges` is the product of both and the Coulomb constant.
    static Parameters<double> prepare(double charges, double screening) { return {charges, screening}; }

    template <class Real>
    static ListedTerm<Real, 2> evaluate(const Arms<Real, 2>& arms, const Parameters<Real>& p) {
        const auto r = Distance<Real>::from_squared(squared_length(arms[0]));
        const Real x = p.screening * r.length;
        const Real decay = exp(-x);
        const Real bare = p.charges * r.inverse;
        const Real energy = bare * (1.0 - (1.0 + 0.5 * x) * decay);
        return {energy, {((energy - 0.5 * bare * x * (1.0 + x) * decay) * r.inverse_squared) * arms[0]}};
    }
};

}  // namespace brisk
