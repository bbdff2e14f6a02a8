#pragma once

#include "physics/listed_term.h"
#include "physics/spline.h"

// Listed forms for what an excluded pair feels of a long-range sum. All are finite at r = 0.

namespace brisk {

/// The smooth term of a splitting as a table in r^2, which starts at zero and ends where the term has become the bare
/// potential with its sign turned.
template <class Real>
struct SmoothTerm {
    Real strength;  ///< Of the pair.
    Real first_piece, piece_count, inverse_spacing;

    /// `bare` is the whole potential at unit strength.
    template <class Tables>
    PairTerm<Real> evaluate(const Real& r2, const PairTerm<Real>& bare, const Tables& tables) const {
        const Real position = r2 * inverse_spacing;
        const Real piece = min(piece_count - 1.0, floor(position));  // In this order a NaN gives the last piece.
        const auto smooth = evaluate_cubic<Real>(tables.piece(first_piece + piece), position - piece, inverse_spacing);
        const auto in_table = position < piece_count;
        return {strength * select(in_table, smooth.value, -bare.energy),
                -strength * select(in_table, 2.0 * smooth.slope, bare.force_over_r)};
    }
};

/// Takes back what a Coulomb mesh gives the pair. The strength is both charges times the Coulomb constant.
struct ExcludedCoulomb {
    static constexpr int atom_count = 2;

    template <class Real>
    using Parameters = SmoothTerm<Real>;

    template <class Real, class Tables>
    static ListedTerm<Real, 2> evaluate(const Arms<Real, 2>& arms, const Parameters<Real>& p, const Tables& tables) {
        const auto r = Distance<Real>::from_squared(squared_length(arms[0]));
        const PairTerm<Real> term = p.evaluate(r.squared, {r.inverse, r.inverse * r.inverse_squared}, tables);
        return {Real(0.0), {term.force_over_r * arms[0]}, term.energy};
    }
};

/// Takes back what dispersion meshes give the pair. The strength is their C6 for it.
struct ExcludedDispersion {
    static constexpr int atom_count = 2;

    template <class Real>
    using Parameters = SmoothTerm<Real>;

    template <class Real, class Tables>
    static ListedTerm<Real, 2> evaluate(const Arms<Real, 2>& arms, const Parameters<Real>& p, const Tables& tables) {
        const auto r = Distance<Real>::from_squared(squared_length(arms[0]));
        const Real bare = -cube(r.inverse_squared);
        const PairTerm<Real> term = p.evaluate(r.squared, {bare, 6.0 * bare * r.inverse_squared}, tables);
        return {term.energy, {term.force_over_r * arms[0]}, Real(0.0)};
    }
};

/// The field of the continuum alone: E = k r^2 - c inside the cut-off, where k and c include the charges.
struct ExcludedReactionField {
    static constexpr int atom_count = 2;

    template <class Real>
    struct Parameters {
        Real twice_k, c, squared_cutoff;
    };

    template <class Real>
    static ListedTerm<Real, 2> evaluate(const Arms<Real, 2>& arms, const Parameters<Real>& p) {
        const Real r2 = squared_length(arms[0]);
        const auto inside = r2 < p.squared_cutoff;
        return {Real(0.0),
                {select(inside, -p.twice_k, Real(0.0)) * arms[0]},
                select(inside, 0.5 * p.twice_k * r2 - p.c, Real(0.0))};
    }
};

}  // namespace brisk
