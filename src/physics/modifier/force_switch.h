#pragma once

#include "physics/modifier/curve.h"

namespace brisk {

/// Adds a t^2 + b t^3 to the force, with t = r - ri beyond ri, so that the force and its slope vanish at the cut-off,
/// and shifts the energy to zero there.
struct ForceSwitch {
    static constexpr bool changes_force = true;

    template <class Real>
    struct Parameters {
        Real inner, a, b, energy_shift;
    };

    static Parameters<double> prepare(const Curve& form, const Range& range) {
        const CurvePoint end = form(range.cutoff);
        const double width = range.cutoff - range.inner;
        const double a = width > 0 ? (width * end.force_slope - 3 * end.force) / square(width) : 0;
        const double b = width > 0 ? (2 * end.force - width * end.force_slope) / cube(width) : 0;
        return {range.inner, a, b, end.energy - cube(width) * (a / 3 + b * width / 4)};
    }

    template <class Real>
    static PairTerm<Real> apply(const PairTerm<Real>& term, const Distance<Real>& r, const Parameters<Real>& p) {
        const Real t = max(r.length - p.inner, Real(0.0));
        return {term.energy - cube(t) * (p.a * (1.0 / 3) + p.b * 0.25 * t) - p.energy_shift,
                term.force_over_r + square(t) * (p.a + p.b * t) * r.inverse};
    }
};

}  // namespace brisk
