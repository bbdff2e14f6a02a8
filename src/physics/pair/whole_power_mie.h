#pragma once

#include "physics/pair/mie.h"

namespace brisk {

/// Mie's form for m = 9 or 12 and n = 4, 5 or 6, without its exponentials. Each pair of types may have its own powers.
struct WholePowerMie {
    /// The factor of each inverse power in r times the force.
    template <class Real>
    struct Parameters {
        Real f12, f9, f6, f5, f4;
    };

    static Parameters<double> prepare(double epsilon, double sigma, int m, int n) {
        const double strength = Mie::depth_factor(m, n) * epsilon;
        const auto factor = [&](int power) {
            const int sign = power == m ? 1 : power == n ? -1 : 0;
            return sign * power * strength * std::pow(sigma, power);
        };
        return {factor(12), factor(9), factor(6), factor(5), factor(4)};
    }

    template <class Real>
    static PairTerm<Real> evaluate(const Distance<Real>& r, const Parameters<Real>& p) {
        const Real inverse_r3 = r.inverse * r.inverse_squared;
        const auto series = [&](const Real& c12, const Real& c9, const Real& c6, const Real& c5, const Real& c4) {
            return (((c12 * inverse_r3 + c9) * inverse_r3 + c6) * r.inverse + c5) * r.inverse + c4;
        };
        return {.energy = series(p.f12 * (1.0 / 12), p.f9 * (1.0 / 9), p.f6 * (1.0 / 6), p.f5 * 0.2, p.f4 * 0.25) *
                          square(r.inverse_squared),
                .force_over_r = series(p.f12, p.f9, p.f6, p.f5, p.f4) * square(inverse_r3)};
    }
};

}  // namespace brisk
