#pragma once

#include "physics/modifier/curve.h"

namespace brisk {

/// Multiplies the energy by 1 - 10 t^3 + 15 t^4 - 6 t^5, where t goes from 0 at ri to 1 at the cut-off.
struct PotentialSwitch {
    static constexpr bool changes_force = true;

    template <class Real>
    struct Parameters {
        Real inner, inverse_width;
    };

    static Parameters<double> prepare(const Curve& /*form*/, const Range& range) {
        return {range.inner, range.cutoff > range.inner ? 1 / (range.cutoff - range.inner) : 0};
    }

    template <class Real>
    static PairTerm<Real> apply(const PairTerm<Real>& term, const Distance<Real>& r, const Parameters<Real>& p) {
        const Real t = max(r.length - p.inner, Real(0.0)) * p.inverse_width;
        const Real factor = 1.0 - cube(t) * polynomial(t, 10.0, -15.0, 6.0);
        const Real decline = square(t - square(t)) * (30.0 * p.inverse_width);
        return {factor * term.energy, factor * term.force_over_r + decline * term.energy * r.inverse};
    }
};

}  // namespace brisk
