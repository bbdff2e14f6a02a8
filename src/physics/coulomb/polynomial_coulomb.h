#pragma once

#include <array>

#include "physics/pair_term.h"

namespace brisk {

/// The near field of a prolate splitting: 1/r plus one polynomial in r^2. `Degree` is that of the force over r.
template <int Degree>
struct PolynomialCoulomb {
    static constexpr bool acts_on_charges = true;
    static constexpr bool acts_on_excluded_pairs = true;

    template <class Real>
    struct Parameters {
        std::array<Real, Degree + 1> force;  ///< Of the smooth term's force over r, from the constant up.
        Real at_zero;
    };

    static double smooth_term_at_zero(const Parameters<double>& p) { return p.at_zero; }

    template <class Real>
    static PairTerm<Real> evaluate(const Distance<Real>& r, const Parameters<Real>& p) {
        const PairTerm<Real> smooth = from_power<0>(r.squared, p);
        return {r.inverse + p.at_zero + r.squared * smooth.energy, r.inverse * r.inverse_squared + smooth.force_over_r};
    }

private:
    /// Horner's rule for the force and for its integral.
    template <int Power, class Real>
    static PairTerm<Real> from_power(const Real& r2, const Parameters<Real>& p) {
        const Real& coefficient = std::get<Power>(p.force);
        const Real integrated = coefficient * (-0.5 / (Power + 1));
        if constexpr (Power == Degree) {
            return {integrated, coefficient};
        } else {
            const PairTerm<Real> higher = from_power<Power + 1>(r2, p);
            return {higher.energy * r2 + integrated, higher.force_over_r * r2 + coefficient};
        }
    }
};

}  // namespace brisk
