#pragma once

#include "physics/coefficient.h"
#include "physics/pair_term.h"

namespace brisk {

/// Mie: E = K epsilon ((sigma/r)^m - (sigma/r)^n), where K makes the well epsilon deep.
struct Mie {
    static constexpr std::string_view name = "mie/cut";
    static constexpr std::array coefficients{well_depth, diameter, Coefficient{"gammaR", Mixing::length, true},
                                             Coefficient{"gammaA", Mixing::length, true}};

    template <class Real>
    struct Parameters {
        Real strength, sigma, m, n;
    };

    static double depth_factor(double m, double n) { return m / (m - n) * std::pow(m / n, n / (m - n)); }

    static Parameters<double> prepare(double epsilon, double sigma, double m, double n) {
        // The logarithm needs a positive sigma.
        return sigma == 0 ? Parameters<double>{0, 1, m, n}
                          : Parameters<double>{depth_factor(m, n) * epsilon, sigma, m, n};
    }

    template <class Real>
    static PairTerm<Real> evaluate(const Distance<Real>& r, const Parameters<Real>& p) {
        const Real log_ratio = log(p.sigma * r.inverse);
        const Real repulsion = exp(p.m * log_ratio);
        const Real attraction = exp(p.n * log_ratio);
        return {.energy = p.strength * (repulsion - attraction),
                .force_over_r = (p.m * repulsion - p.n * attraction) * (p.strength * r.inverse_squared)};
    }
};

}  // namespace brisk
