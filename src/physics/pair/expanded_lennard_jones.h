#pragma once

#include "physics/pair/lennard_jones.h"

namespace brisk {

/// Lennard-Jones at r - delta.
struct ExpandedLennardJones {
    template <class Real>
    struct Parameters {
        LennardJones::Parameters<Real> core;
        Real delta;
    };

    static Parameters<double> prepare(double epsilon, double sigma, double delta) {
        return {LennardJones::prepare(epsilon, sigma), delta};
    }

    template <class Real>
    static PairTerm<Real> evaluate(const Distance<Real>& r, const Parameters<Real>& p) {
        const Real gap = r.length - p.delta;
        const Real inverse_gap = 1.0 / gap;
        const PairTerm<Real> term =
            LennardJones::evaluate(Distance<Real>{square(gap), gap, inverse_gap, square(inverse_gap)}, p.core);
        return {term.energy, term.force_over_r * (gap * r.inverse)};
    }
};

}  // namespace brisk
