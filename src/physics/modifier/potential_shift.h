#pragma once

#include "physics/modifier/curve.h"

namespace brisk {

/// Subtracts the energy at the cut-off.
struct PotentialShift {
    static constexpr bool changes_force = false;

    template <class Real>
    struct Parameters {
        Real energy_at_cutoff;
    };

    static Parameters<double> prepare(const Curve& form, const Range& range) { return {form(range.cutoff).energy}; }

    template <class Real>
    static PairTerm<Real> apply(const PairTerm<Real>& term, const Distance<Real>& /*r*/, const Parameters<Real>& p) {
        return {term.energy - p.energy_at_cutoff, term.force_over_r};
    }
};

}  // namespace brisk
