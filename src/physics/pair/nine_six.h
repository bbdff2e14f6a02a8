#pragma once

#include "physics/coefficient.h"
#include "physics/pair_term.h"

namespace brisk {

/// E = 4 epsilon ((sigma/r)^9 - (sigma/r)^6).
struct NineSix {
    static constexpr std::string_view name = "lj96/cut";
    static constexpr std::array coefficients{well_depth, diameter};

    template <class Real>
    struct Parameters {
        Real nine_c9, six_c6;
    };

    static Parameters<double> prepare(double epsilon, double sigma) {
        return {36 * epsilon * cube(cube(sigma)), 24 * epsilon * square(cube(sigma))};
    }

    /// E = depth (2 (r0/r)^9 - 3 (r0/r)^6).
    static Parameters<double> with_minimum(double depth, double r0) {
        return {18 * depth * cube(cube(r0)), 18 * depth * square(cube(r0))};
    }

    template <class Real>
    static PairTerm<Real> evaluate(const Distance<Real>& r, const Parameters<Real>& p) {
        const Real inverse_r3 = r.inverse * r.inverse_squared;
        const Real inverse_r6 = square(inverse_r3);
        const Real repulsion = p.nine_c9 * inverse_r3;
        return {.energy = (repulsion * (1.0 / 9) - p.six_c6 * (1.0 / 6)) * inverse_r6,
                .force_over_r = (repulsion - p.six_c6) * (inverse_r6 * r.inverse_squared)};
    }
};

}  // namespace brisk
