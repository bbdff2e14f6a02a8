#pragma once

#include "physics/pair_term.h"
#include "physics/spline.h"

namespace brisk {

/// The embedded-atom method: E = sum_i F(rho_i) + sum_(i<j) phi(r), with rho_i = sum_j f(r).
struct EmbeddedAtom {
    /// All tables of one kind share an even grid from zero, so one lookup of the piece serves them all.
    template <class Real>
    struct Grid {
        Real piece_count, inverse_spacing, end;

        bool operator==(const Grid&) const = default;
    };

    /// Holds the last value beyond the grid, which often ends one point short of the cut-off.
    template <class Real, class Tables>
    static ValueAndSlope<Real> look_up(const Tables& tables, const Grid<Real>& grid, const Real& first_piece,
                                       const Real& x) {
        return interpolate(tables, Spline<Real>{first_piece, grid.piece_count, Real(0.0), grid.inverse_spacing},
                           min(x, grid.end));
    }

    /// `embedding_slope` is the derivative by r of the embedding energies of both atoms. The energy is phi alone.
    template <class Real>
    static PairTerm<Real> pair_term(const Distance<Real>& r, const ValueAndSlope<Real>& r_phi,
                                    const Real& embedding_slope) {
        const Real phi = r_phi.value * r.inverse;
        return {phi, ((phi - r_phi.slope) * r.inverse - embedding_slope) * r.inverse};
    }
};

}  // namespace brisk
