#pragma once

#include <cstddef>
#include <cstdint>

#include "backend/cpu/cluster.h"
#include "base/tensor.h"
#include "physics/number.h"

// The loops that are compiled once for each instruction set. They work on plain arrays that the caller owns.

namespace brisk {
struct AtomStage;
}

namespace brisk::cpu {

// ---- Motion

/// The two longest squared moves since a list was made, in units of coordinates.
struct LongestMoves {
    double first = 0, second = 0;

    void add(double squared) {
        second = max(second, min(first, squared));
        first = max(first, squared);
    }
};

/// A domain's own clusters, and where their coordinates go.
template <class Real>
struct Placement {
    Cluster* clusters;
    std::size_t cluster_count;
    double unit;                       ///< The length that a coordinate counts.
    const Coordinates<Real>* offsets;  ///< Added to coordinates; may be null.
    Coordinates<Real>* coordinates;
};

template <class Real>
struct MotionJob : Placement<Real> {
    const Quad<Real>* forces;  ///< Three for each cluster.
    const AtomStage* stages;
    std::size_t stage_count;
    double longest_move;
    const Coordinates<Real>* at_search;
    const Coordinates<Real>* at_pruning;
};

struct MotionResult {
    LongestMoves since_search, since_pruning;
    double squared_step = 0;  ///< The longest move of this job.
    /// The first atom, in the System's order, that has each fault.
    std::int32_t non_finite_force = no_atom, runaway = no_atom;
};

template <class Real>
struct MotionKernels {
    void (*place)(const Placement<Real>& placement);
    /// Applies the stages and then places the clusters.
    MotionResult (*move)(const MotionJob<Real>& job);
};

// ---- Lists

/// A run of clusters in one column that some of the rows in another may reach.
struct Link {
    bool starts_at_row = false, ends_at_row = false;  ///< The run is the rows' own column.
    Span rows, clusters;
    std::size_t to_local = 0;  ///< Turns a cluster's index into the domain's, modulo 2^64.
    float offset[3]{};         ///< From the origin of the rows' boxes to that of the clusters'.
};

struct ClusterBoxes {
    const float *lower[3], *upper[3];  ///< The last direction is the sweep.
};

template <class Real>
struct Geometry {
    const Coordinates<Real>* coordinates;
    Real squared_unit;
};

template <class Real>
struct ListKernels {
    /// Lists the clusters whose box is within `radius` of the row's, and drops from the links those that later rows
    /// cannot reach. It may write a tile's worth past the last one.
    std::size_t (*find_near_boxes)(const ClusterBoxes& boxes, Link* links, std::size_t link_count, std::size_t row,
                                   float radius, std::uint32_t* found);

    /// Copies the tiles that have a pair in range. `from` and `starts` begin at the first row; starts[0] is an input.
    void (*prune)(const Geometry<Real>& geometry, Span rows, TileRows from, Real squared_radius, std::size_t* starts,
                  Tile* tiles);
};

// ---- Pairs
//
// A batch of rows is first reduced to a dense stream of the pairs that are in range. Formulas are then plain loops over
// streams, and know nothing of tiles. Last, their results are spread back to the atoms.

/// Streams start on a cache line, and this many entries past their end can be read and written.
constexpr std::size_t stream_padding = 64;

/// A tile with pairs in range.
struct Hit {
    std::uint32_t row, cluster, pairs;
};

template <class Real>
struct Batch {
    Geometry<Real> geometry;
    Span rows;
    Hit* hits;
    std::uint32_t* row_ends;  ///< In hits.
    std::size_t pair_count;
    Real* squared_distances;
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

/// Kernels add to `sums`, in which each component of each cluster is `sum_width` wide. That spares them all shuffles
/// for j-atoms.
template <class Real>
struct TileKernels {
    std::size_t sum_width;

    void (*collect)(Batch<Real>& batch, TileRows list, Real squared_cutoff);
    void (*mix)(const Batch<Real>& batch, const Quad<Real>* atom_values, PairMix<Real> mix, Real* stream);

    /// Forces and virials come out in units of coordinates. `virial` may be null.
    void (*spread_forces)(const Batch<Real>& batch, const Real* forces_over_r, Real* sums, Tensor* virial);
    void (*spread_virials)(const Batch<Real>& batch, const Real* forces_over_r, Real* sums);
    void (*spread_scalars)(const Batch<Real>& batch, const Real* for_i, const Real* for_j, Real* sums);

    /// All stages in one loop. Only for a formula this cheap does that beat the dense stream.
    void (*lennard_jones_forces)(const Geometry<Real>& geometry, Span rows, TileRows list, Real squared_cutoff,
                                 const double* parameters, Real* sums);

    /// Narrows `count` sums, scales them and leaves zeros behind.
    void (*drain)(Real* sums, std::size_t count, Real scale, Quad<Real>* totals);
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

    /// totals = so_far + weight * values where the pair is in range. Returns the sum of what was added.
    double (*accumulate)(std::size_t count, const Real* squared_distances, Operand<Real> squared_cutoff,
                         Operand<Real> weight, const Real* values, Operand<Real> so_far, Real* totals);
};

template <class Real>
struct Kernels {
    MotionKernels<Real> motion;
    ListKernels<Real> list;
    TileKernels<Real> tile;
    StreamKernels<Real> stream;
};

struct KernelSet {
    Kernels<float> mixed;
    Kernels<double> full;
};

}  // namespace brisk::cpu
