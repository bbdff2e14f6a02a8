#pragma once

#include "physics/coefficient.h"
#include "physics/pair_term.h"

namespace brisk {

/// Lennard-Jones: E = 4 epsilon ((sigma/r)^12 - (sigma/r)^6).
struct LennardJones {
    static constexpr std::string_view name = "lj/cut";
    static constexpr std::array coefficients{well_depth, diameter};

    template <class Real>
    struct Parameters {
        Real twelve_c12, six_c6;
    };

    static Parameters<double> prepare(double epsilon, double sigma) {
        const double sigma6 = cube(square(sigma));
        return {48 * epsilon * sigma6 * sigma6, 24 * epsilon * sigma6};
    }

    template <class Real>
    static PairTerm<Real> evaluate(const Distance<Real>& r, const Parameters<Real>& p) {
        const Real inverse_r6 = cube(r.inverse_squared);
        const Real repulsion = p.twelve_c12 * inverse_r6;
        return {.energy = (repulsion * (1.0 / 12) - p.six_c6 * (1.0 / 6)) * inverse_r6,
                .force_over_r = (repulsion - p.six_c6) * (inverse_r6 * r.inverse_squared)};
    }
};

}  // namespace brisk
