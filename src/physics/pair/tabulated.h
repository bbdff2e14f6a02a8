#pragma once

#include <limits>

#include "physics/pair_term.h"
#include "physics/spline.h"

namespace brisk {

/// Energy and force from two tables on one grid in r^2. A pair below the grid gets NaN, which stops the run.
struct Tabulated {
    /// The pieces of the energy follow those of the force.
    template <class Real>
    struct Parameters {
        Spline<Real> force_over_r;
    };

    template <class Real, class Tables>
    static PairTerm<Real> evaluate(const Distance<Real>& r, const Parameters<Real>& p, const Tables& tables) {
        const Spline<Real>& force = p.force_over_r;
        const Spline<Real> energy{force.first_piece + force.piece_count, force.piece_count, force.start,
                                  force.inverse_spacing};
        return {.energy = interpolate(tables, energy, r.squared).value,
                .force_over_r = select(r.squared < force.start, Real(std::numeric_limits<double>::quiet_NaN()),
                                       interpolate(tables, force, r.squared).value)};
    }
};

}  // namespace brisk
