#pragma once

#include "physics/modifier/curve.h"

namespace brisk {

/// Multiplies the energy by s^2 (3 - 2 s) beyond ri, where s = (rc^2 - r^2)/(rc^2 - ri^2).
struct CharmmSwitch {
    static constexpr bool changes_force = true;

    /// If not, the force is multiplied by the same factor as the energy.
    bool force_is_gradient = true;

    template <class Real>
    struct Parameters {
        Real cutoff_squared, inverse_span, slope_weight;
    };

    /// Needs an inner radius below the cut-off.
    Parameters<double> over(const Range& range) const {
        const double inverse_span = 1 / (square(range.cutoff) - square(range.inner));
        return {square(range.cutoff), inverse_span, force_is_gradient ? 12 * inverse_span : 0};
    }

    Parameters<double> prepare(const Curve& /*form*/, const Range& range) const { return over(range); }

    template <class Real>
    static Real factor(const Distance<Real>& r, const Parameters<Real>& p) {
        const Real s = share_left(r, p);
        return square(s) * (3.0 - 2.0 * s);
    }

    template <class Real>
    static PairTerm<Real> apply(const PairTerm<Real>& term, const Distance<Real>& r, const Parameters<Real>& p) {
        const Real s = share_left(r, p);
        return {factor(r, p) * term.energy,
                factor(r, p) * term.force_over_r + p.slope_weight * (s - square(s)) * term.energy};
    }

    bool operator==(const CharmmSwitch&) const = default;

private:
    template <class Real>
    static Real share_left(const Distance<Real>& r, const Parameters<Real>& p) {
        return min((p.cutoff_squared - r.squared) * p.inverse_span, Real(1.0));
    }
};

}  // namespace brisk
