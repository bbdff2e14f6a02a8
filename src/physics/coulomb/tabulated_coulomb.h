#pragma once

#include "physics/pair_term.h"
#include "physics/spline.h"

namespace brisk {

/// E = 1/r + s(r^2), with the smooth term s from a table.
struct TabulatedCoulomb {
    static constexpr bool acts_on_charges = true;
    static constexpr bool acts_on_excluded_pairs = true;

    template <class Real>
    struct Parameters {
        Spline<Real> smooth_term;
        Real at_zero;
    };

    static double smooth_term_at_zero(const Parameters<double>& p) { return p.at_zero; }

    template <class Real, class Tables>
    static PairTerm<Real> evaluate(const Distance<Real>& r, const Parameters<Real>& p, const Tables& tables) {
        const ValueAndSlope<Real> smooth = interpolate(tables, p.smooth_term, r.squared);
        return {r.inverse + smooth.value, r.inverse * r.inverse_squared - 2.0 * smooth.slope};
    }
};

}  // namespace brisk
