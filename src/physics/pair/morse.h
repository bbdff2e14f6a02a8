#pragma once

#include "physics/coefficient.h"
#include "physics/pair_term.h"

namespace brisk {

/// Morse, with an optional hard core: E = D0 (exp(-2 alpha (r - r0)) - 2 exp(-alpha (r - r0))) + c12/r^12.
struct Morse {
    static constexpr std::string_view name = "morse";
    static constexpr std::array<Coefficient, 3> coefficients{{{"D0"}, {"alpha"}, {"r0"}}};

    template <class Real>
    struct Parameters {
        Real depth, alpha, r0, c12;
    };

    static Parameters<double> prepare(double depth, double alpha, double r0) { return {depth, alpha, r0, 0}; }

    template <class Real>
    static PairTerm<Real> evaluate(const Distance<Real>& r, const Parameters<Real>& p) {
        const Real decay = exp(p.alpha * (p.r0 - r.length));
        const Real well = p.depth * decay;
        const Real inverse_r6 = cube(r.inverse_squared);
        // In this order a c12 of zero gives zero where 1/r^12 would overflow.
        const Real core = p.c12 * inverse_r6 * inverse_r6;
        return {.energy = well * (decay - 2.0) + core,
                .force_over_r = (2.0 * p.alpha * well * (decay - 1.0) + 12.0 * core * r.inverse) * r.inverse};
    }
};

}  // namespace brisk
