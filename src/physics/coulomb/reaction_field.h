#pragma once

#include "physics/pair_term.h"

namespace brisk {

/// A dielectric continuum beyond the cut-off: E = 1/r + k r^2 - c, which is zero at the cut-off.
struct ReactionField {
    static constexpr bool acts_on_charges = true;
    static constexpr bool acts_on_excluded_pairs = true;

    template <class Real>
    struct Parameters {
        Real twice_k, c;
    };

    /// `inside_over_outside` is the ratio of the permittivities: zero for a conductor.
    static Parameters<double> prepare(double inside_over_outside, const Range& range) {
        const double k = (1 - inside_over_outside) / ((2 + inside_over_outside) * cube(range.cutoff));
        return {2 * k, 1 / range.cutoff + k * square(range.cutoff)};
    }

    static double smooth_term_at_zero(const Parameters<double>& p) { return -p.c; }

    template <class Real>
    static PairTerm<Real> evaluate(const Distance<Real>& r, const Parameters<Real>& p) {
        return {r.inverse + 0.5 * p.twice_k * r.squared - p.c, r.inverse * r.inverse_squared - p.twice_k};
    }
};

}  // namespace brisk
