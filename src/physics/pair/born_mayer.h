#pragma once

#include "physics/coefficient.h"
#include "physics/pair_term.h"

namespace brisk {

/// Born-Mayer-Huggins: E = A exp((sigma - r)/rho) - C/r^6 + D/r^8. Buckingham's form has no sigma and no D.
struct BornMayer {
    static constexpr std::string_view name = "born";
    static constexpr std::array<Coefficient, 5> coefficients{
        {{"A"}, {.name = "rho", .must_be_positive = true}, {"sigma"}, {"C"}, {"D"}}};

    template <class Real>
    struct Parameters {
        Real a, inverse_rho, sigma_over_rho, c, d;
    };

    static Parameters<double> prepare(double a, double rho, double sigma, double c, double d) {
        return {a, 1 / rho, sigma / rho, c, d};
    }

    template <class Real>
    static PairTerm<Real> evaluate(const Distance<Real>& r, const Parameters<Real>& p) {
        const Real r_over_rho = r.length * p.inverse_rho;
        const Real repulsion = p.a * exp(p.sigma_over_rho - r_over_rho);
        const Real inverse_r6 = cube(r.inverse_squared);
        const Real quadrupole = p.d * r.inverse_squared;
        return {
            .energy = repulsion + (quadrupole - p.c) * inverse_r6,
            .force_over_r = (repulsion * r_over_rho + (8.0 * quadrupole - 6.0 * p.c) * inverse_r6) * r.inverse_squared};
    }
};

}  // namespace brisk
