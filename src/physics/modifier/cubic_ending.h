#pragma once

#include "physics/modifier/curve.h"

namespace brisk {

/// Replaces the force beyond ri by a cubic in t = r - ri that joins it smoothly and ends at zero with zero slope.
struct CubicEnding {
    static constexpr bool changes_force = true;

    bool zero_energy_at_cutoff = false;

    template <class Real>
    struct Parameters {
        Real inner, f0, f1, f2, f3, energy_at_inner, energy_shift;
    };

    Parameters<double> prepare(const Curve& form, const Range& range) const {
        const CurvePoint start = form(range.inner);
        const double width = range.cutoff - range.inner;
        Parameters<double> p{range.inner, start.force, start.force_slope, 0, 0, start.energy, 0};
        if (width > 0) {
            p.f2 = -(3 * p.f0 + 2 * p.f1 * width) / square(width);
            p.f3 = (2 * p.f0 + p.f1 * width) / cube(width);
        }
        p.energy_shift = zero_energy_at_cutoff ? energy_of_ending(width, p) : 0;
        return p;
    }

    template <class Real>
    static PairTerm<Real> apply(const PairTerm<Real>& term, const Distance<Real>& r, const Parameters<Real>& p) {
        const Real t = r.length - p.inner;
        const auto beyond = t > 0.0;
        return {select(beyond, energy_of_ending(t, p), term.energy) - p.energy_shift,
                select(beyond, (((p.f3 * t + p.f2) * t + p.f1) * t + p.f0) * r.inverse, term.force_over_r)};
    }

    bool operator==(const CubicEnding&) const = default;

private:
    template <class Real>
    static Real energy_of_ending(const Real& t, const Parameters<Real>& p) {
        return p.energy_at_inner - (((p.f3 * 0.25 * t + p.f2 * (1.0 / 3)) * t + p.f1 * 0.5) * t + p.f0) * t;
    }
};

}  // namespace brisk
