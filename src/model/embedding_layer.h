#pragma once

#include "model/pair_layer.h"
#include "physics/manybody/embedded_atom.h"

namespace brisk {

/// An embedded-atom potential. Its columns hold the first spline piece of a table. Special pairs count in full.
struct EmbeddingLayer {
    PairColumn cutoff;
    EmbeddedAtom::Grid<double> radial_grid;
    PairColumn density_at_i;  ///< What atom j lends atom i.
    PairColumn density_at_j;  ///< The transpose of density_at_i.
    PairColumn r_phi;

    EmbeddedAtom::Grid<double> density_grid;  ///< A density past its end is an AtomFault.
    PairColumn embedding;                     ///< F of atom i, whatever j. It is zero for a type that takes no part.

    bool operator==(const EmbeddingLayer&) const = default;
};

template <class Real, class Source>
ValueAndSlope<Real> look_up(const EmbeddedAtom::Grid<double>& grid, const PairColumn& table, const Real& x,
                            const Source& source) {
    const EmbeddedAtom::Grid<Real> same_for_all{uniform<Real>(grid.piece_count), uniform<Real>(grid.inverse_spacing),
                                                uniform<Real>(grid.end)};
    return EmbeddedAtom::look_up<Real>(source, same_for_all, source.load(table), x);
}

/// First pass: what atom j adds to the density at atom i. `source` is as for evaluate_layer.
template <class Real, class Source>
Real density_at_i(const EmbeddingLayer& layer, const Distance<Real>& r, const Source& source) {
    return look_up(layer.radial_grid, layer.density_at_i, r.length, source).value;
}

/// The same for atom j, for a list that has each pair once. With one element the two are equal.
template <class Real, class Source>
Real density_at_j(const EmbeddingLayer& layer, const Distance<Real>& r, const Source& source) {
    return look_up(layer.radial_grid, layer.density_at_j, r.length, source).value;
}

/// Between the passes: atom i's embedding energy and its derivative by the density.
template <class Real, class Source>
ValueAndSlope<Real> embed(const EmbeddingLayer& layer, const Real& density, const Source& source) {
    return look_up(layer.density_grid, layer.embedding, density, source);
}

/// Second pass: the whole force between two atoms, given the slopes from `embed`, and the energy of the pair.
template <class Real, class Source>
PairTerm<Real> evaluate_embedded_pair(const EmbeddingLayer& layer, const Distance<Real>& r, const Real& slope_i,
                                      const Real& slope_j, const Source& source) {
    const auto table = [&](const PairColumn& column) { return look_up(layer.radial_grid, column, r.length, source); };
    const Real to_i = table(layer.density_at_i).slope;
    // One element needs one gather less.
    const Real embedding_slope = layer.density_at_i.is_uniform()
                                     ? (slope_i + slope_j) * to_i
                                     : slope_i * to_i + slope_j * table(layer.density_at_j).slope;
    return EmbeddedAtom::pair_term(r, table(layer.r_phi), embedding_slope);
}

}  // namespace brisk
