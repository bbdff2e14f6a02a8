#pragma once

#include <cstddef>
#include <cstdint>

#include "backend/cpu/cluster.h"
#include "base/tensor.h"

// The mesh's axes are permuted into planes, rows and points, in that order. Atoms work on *strips*: a plane is cut
// across its rows into strips that overlap by half, so that each row of a stencil lies inside one aligned vector.
// Unaligned ones would straddle cache lines, and stall on the stores of the atom before.

namespace brisk::cpu {

/// The supports that have loops. Others are padded with zero weights.
constexpr int stencil_sides[] = {4, 5, 6, 8, 12};
constexpr std::size_t stencil_kinds = sizeof(stencil_sides) / sizeof(int);

constexpr int strip_width(int stencil_side) { return stencil_side <= 5 ? 8 : stencil_side <= 9 ? 16 : 32; }

struct PlaneShape {
    int row_count, point_count;
    int stencil_side, strip_count;
    std::size_t strip_size;  ///< With rows past the last, for stencils that wrap around.
    std::size_t row_stride;  ///< Of a plain plane, whose rows have room for all strips.

    constexpr std::size_t size_in_strips() const { return strip_size * strip_count; }
};

constexpr int mesh_batch_size = 16;

/// Atoms with their places on the mesh. Spare ones repeat the last atom with no strength.
template <class Real>
struct alignas(cache_line) MeshBatch {
    std::int32_t atom[mesh_batch_size];
    Real strength[mesh_batch_size];
    Real t[3][mesh_batch_size];  ///< The arguments of the window.
    std::int32_t plane[mesh_batch_size];
    std::int32_t offset[mesh_batch_size];  ///< Of the stencil's first row in a plane of strips.
    std::int32_t shift[mesh_batch_size];   ///< Of its first point in that row.
};

struct MeshGeometry {
    Vec3d origin;
    Vec3d reciprocal[3];  ///< Their products with a position are its fractions of the edges.
    int size[3];
};

template <class Real>
struct StencilJob {
    MeshBatch<Real>* batches;
    std::size_t batch_count;
    const MeshGeometry& geometry;
    const PlaneShape& shape;
    const Real* window;   ///< [shift][power][point of a strip's row]
    Real* const* planes;  ///< In strips; it goes on past the last, for stencils that wrap around.
};

/// The waves that share one wave number of the rows' axis.
template <class Real>
struct WaveJob {
    Real* amplitudes;   ///< Pairs of real and imaginary parts.
    std::size_t count;  ///< A multiple of mesh_batch_size.
    const Real *plane_numbers, *point_numbers;
    const Real* deconvolution;
    const Real* shares;  ///< Of the energy: a half, or one if the entry also stands for the opposite wave.
    double common_factor;
    Vec3d common_vector, plane_vector, point_vector;
    const Quad<Real>* kernel_pieces;
    double piece_count, inverse_spacing;
    bool has_pole;
};

struct WaveSums {
    double energy = 0;
    Tensor virial;
};

template <class Real>
struct StencilKernels {
    void (*spread)(const StencilJob<Real>& job);
    /// Writes whole batches of forces.
    void (*gather)(const StencilJob<Real>& job, Quad<Real>* forces);
    void (*add_strips)(const PlaneShape& shape, const Real* strips, Real* plain);
    void (*cut_strips)(const PlaneShape& shape, const Real* plain, Real* strips);
};

template <class Real>
struct MeshKernels {
    /// Fills in the batches' places, and marks the planes at which stencils start.
    void (*locate)(const StencilJob<Real>& job, const Vec3d* positions, std::uint8_t* starts_stencil);
    StencilKernels<Real> stencils[stencil_kinds];
    /// Adds to `sums` unless that is null.
    void (*apply_kernel)(const WaveJob<Real>& job, WaveSums* sums);
};

}  // namespace brisk::cpu
