#pragma once

#include "backend/cpu/cluster.h"
#include "base/tensor.h"

// A batch of rows is first reduced to a dense stream of the pairs that are in range. Formulas are then plain loops over
// streams, and know nothing of tiles. Last, their results are spread back to the atoms.

namespace brisk::cpu {

/// Streams start on a cache line, and this many entries past their end can be read and written.
constexpr std::size_t stream_padding = 64;

/// A tile with pairs in range.
struct Hit {
    std::uint32_t row, cluster, pairs;
};

/// Slot s has the neighbours from starts[s] up to starts[s + 1]. Those of a stream's padding further on can be read.
template <class Real>
struct AtomRows {
    const std::size_t* starts;
    const std::uint32_t* neighbours;
    const Quad<Coordinate<Real>>* points;  ///< For each local slot, its coordinates and its number.
};

/// Rows are clusters with their tiles, or slots with their neighbours.
template <class Real>
struct Batch {
    Geometry<Real> geometry;
    Span rows;
    bool acts_on_both;        ///< If not, the pairs come from a full list, and act only on the rows' atoms.
    std::uint32_t* row_ends;  ///< In hits, or without those in pairs.
    Real* squared_distances;
    std::size_t pair_count;

    Hit* hits;  ///< Of tiles.

    // Streams of the neighbours of slots.
    Coordinate<Real>* partners;
    Real* separations[3];
};

/// A stream, or one value for all pairs that is repeated `stream_padding` times.
template <class Real>
struct Operand {
    const Real* values;
    std::size_t index_mask;
};

template <class Real>
struct FormulaJob {
    std::size_t count;
    const Real* squared_distances;
    const Operand<Real>* parameters;
    const Quad<Real>* spline_pieces;
    Real *energies, *forces_over_r;
};

/// What a pair gets from values v of its atoms: product v_i v_j + first v_i + second v_j.
template <class Real>
struct PairMix {
    Real product = 0, first = 0, second = 0;
};

/// Between a batch's streams and its atoms. Kernels add to `sums`, in which each component of each cluster is
/// `sum_width` wide. That spares tiles all shuffles for j-atoms.
template <class Real>
struct BatchKernels {
    void (*mix)(const Batch<Real>& batch, const Quad<Real>* atom_values, PairMix<Real> mix, Real* stream);

    /// Forces come out in units of coordinates. `virial` may be null.
    void (*spread_forces)(const Batch<Real>& batch, const Real* forces_over_r, Real* sums, Tensor* virial);
    void (*spread_virials)(const Batch<Real>& batch, const Real* forces_over_r, Real* sums);
    void (*spread_scalars)(const Batch<Real>& batch, const Real* for_i, const Real* for_j, Real* sums);
};

template <class Real>
struct TileKernels : BatchKernels<Real> {
    std::size_t sum_width;

    void (*collect)(Batch<Real>& batch, TileRows list, Real squared_cutoff);
    /// Numbers each pair by its hit and its bit in that hit. It may write a tile's worth past the last one.
    void (*number_pairs)(const Batch<Real>& batch, std::uint32_t* numbers);

    /// Narrows `count` sums, scales them and leaves zeros behind.
    void (*drain)(Real* sums, std::size_t count, Real scale, Quad<Real>* totals);
};

template <class Real>
struct AtomKernels : BatchKernels<Real> {
    std::size_t lanes;  ///< The neighbours that are measured at a time.

    void (*collect)(Batch<Real>& batch, AtomRows<Real> lists, Real squared_cutoff);
};

template <class Real>
struct StreamKernels {
    using Formula = void (*)(const FormulaJob<Real>& job);

    const Formula* forms;      ///< As in PairForm.
    const Formula* modifiers;  ///< As in PairModifier. These and the next two change a form's streams in place.
    Formula scale_special;     ///< Its one parameter is the scale.
    Formula scale_screened_special;

    /// Turns a stream of row numbers into four streams, `stride` apart, of the entries in those rows.
    void (*look_up)(std::size_t count, const Real* rows, const Quad<Real>* table, Real* streams, std::size_t stride);

    /// The same for one column of `short_column` entries, which is held in registers.
    void (*pick)(std::size_t count, const Real* rows, const Real* column, Real* stream);
    std::size_t short_column;

    /// totals = so_far + weight * values where the pair is in range. Returns the sum of what was added.
    double (*accumulate)(std::size_t count, const Real* squared_distances, Operand<Real> squared_cutoff,
                         Operand<Real> weight, const Real* values, Operand<Real> so_far, Real* totals);
};

}  // namespace brisk::cpu
