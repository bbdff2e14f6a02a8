#pragma once

#include "physics/pair_term.h"

namespace brisk {

/// Takes back what a dispersion mesh gives a near pair, which is left with its own van der Waals form:
/// E = C (1 - exp(-z) (1 + z + z^2/2)) / r^6, with z = (beta r)^2.
struct EwaldDispersion {
    template <class Real>
    struct Parameters {
        Real c6, beta_squared;
    };

    template <class Real>
    static PairTerm<Real> evaluate(const Distance<Real>& r, const Parameters<Real>& p) {
        const Real z = p.beta_squared * r.squared;
        const Real gaussian = exp(-z);
        const Real energy = p.c6 * (1.0 - gaussian * polynomial(z, 1.0, 1.0, 0.5)) * cube(r.inverse_squared);
        return {energy, (6.0 * energy - p.c6 * cube(p.beta_squared) * gaussian) * r.inverse_squared};
    }
};

}  // namespace brisk
