#pragma once

#include "physics/modifier/shifted_force.h"

namespace brisk {

/// The energy alone or the force alone of ShiftedForce. Two such layers can weight special pairs differently in each.
struct ShiftedForcePart {
    static constexpr bool changes_force = true;

    bool keeps_energy = false;

    template <class Real>
    struct Parameters {
        ShiftedForce::Parameters<Real> shift;
        Real energy_weight;
    };

    Parameters<double> prepare(const Curve& form, const Range& range) const {
        return {ShiftedForce{}.prepare(form, range), keeps_energy ? 1.0 : 0.0};
    }

    template <class Real>
    static PairTerm<Real> apply(const PairTerm<Real>& term, const Distance<Real>& r, const Parameters<Real>& p) {
        const PairTerm<Real> shifted = ShiftedForce::apply(term, r, p.shift);
        return {p.energy_weight * shifted.energy, (1.0 - p.energy_weight) * shifted.force_over_r};
    }

    bool operator==(const ShiftedForcePart&) const = default;
};

}  // namespace brisk
