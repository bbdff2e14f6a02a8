#pragma once

#include "physics/modifier/curve.h"

namespace brisk {

/// Subtracts the force and the energy at the cut-off.
struct ShiftedForce {
    static constexpr bool changes_force = true;

    /// Wolf's method shifts the force, but leaves the matching linear term out of the energy.
    bool force_is_gradient = true;

    template <class Real>
    struct Parameters {
        Real force_shift, energy_slope, energy_shift;
    };

    Parameters<double> prepare(const Curve& form, const Range& range) const {
        const CurvePoint end = form(range.cutoff);
        const double slope = force_is_gradient ? end.force : 0;
        return {end.force, slope, end.energy + slope * range.cutoff};
    }

    template <class Real>
    static PairTerm<Real> apply(const PairTerm<Real>& term, const Distance<Real>& r, const Parameters<Real>& p) {
        return {term.energy + (p.energy_slope * r.length - p.energy_shift),
                term.force_over_r - p.force_shift * r.inverse};
    }

    bool operator==(const ShiftedForce&) const = default;
};

}  // namespace brisk
