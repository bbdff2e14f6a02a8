#pragma once

#include <cstddef>
#include <cstdint>

#include "backend/cpu/cluster.h"
#include "backend/cpu/fused_kernels.h"
#include "backend/cpu/many_body_kernels.h"
#include "backend/cpu/mesh/mesh_kernels.h"
#include "backend/cpu/molecular/listed_kernels.h"
#include "backend/cpu/molecular/update_kernels.h"
#include "backend/cpu/pair_kernels.h"
#include "backend/cpu/program/lane_code.h"
#include "physics/number.h"

// The loops that are compiled once for each instruction set. They work on plain arrays that the caller owns.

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

/// The same, with the coordinates that moves are measured from.
template <class Real>
struct TrackedPlacement : Placement<Real> {
    const Coordinates<Real>* at_search;
    const Coordinates<Real>* at_pruning;
};

template <class Real>
struct MotionJob : TrackedPlacement<Real> {
    const Quad<Real>* forces;  ///< Three for each cluster.
    const Stage* stages;
    std::size_t stage_count;
    double longest_move;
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
    MotionResult (*track)(const TrackedPlacement<Real>& placement);
    /// Applies the stages and then places the clusters.
    MotionResult (*move)(const MotionJob<Real>& job);
    /// Places the clusters as if each slot were at positions[source].
    MotionResult (*follow)(const TrackedPlacement<Real>& placement, const Vec3d* positions,
                           const Quad<std::int32_t>* sources);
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
struct ListKernels {
    /// Lists the clusters whose box is within `radius` of the row's, and drops from the links those that later rows
    /// cannot reach. It may write a tile's worth past the last one.
    std::size_t (*find_near_boxes)(const ClusterBoxes& boxes, Link* links, std::size_t link_count, std::size_t row,
                                   float radius, std::uint32_t* found);

    /// Copies the tiles that have a pair in range. `from` and `starts` begin at the first row; starts[0] is an input.
    void (*prune)(const Geometry<Real>& geometry, Span rows, TileRows from, Real squared_radius, std::size_t* starts,
                  Tile* tiles);
    /// The same, but the copies hold only the pairs that are in range.
    decltype(prune) prune_pairs;
};

// ---- All

template <class Real>
struct Kernels {
    MotionKernels<Real> motion;
    ListKernels<Real> list;
    TileKernels<Real> tile;
    AtomKernels<Real> atom;
    StreamKernels<Real> stream;
    FusedKernels<Real> fused;
    ManyBodyKernels<Real> many_body;
    MeshKernels<Real> mesh;
    ListedKernels<Real> listed;
    UpdateKernels<Real> update;
    LaneKernel run_lanes;
};

struct KernelSet {
    Kernels<float> mixed;
    Kernels<double> full;
};

}  // namespace brisk::cpu
