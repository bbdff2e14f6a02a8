#pragma once

#include <array>
#include <span>
#include <vector>

#include "backend/cpu/buffer.h"
#include "backend/cpu/mesh/mesh_kernels.h"
#include "backend/cpu/mesh/transforms.h"
#include "model/mesh.h"

namespace brisk::cpu {

/// Turns strengths on a mesh into their potential, in three rounds. The calls of one round may run side by side if each
/// has a `Scratch` of its own.
template <class Real>
class Convolution {
public:
    using Scratch = Buffer<Real>;

    /// `axes` are the mesh's for planes, rows and points.
    Convolution(const MeshKernels<Real>& kernels, const Mesh& mesh, const std::array<int, 3>& axes,
                std::size_t row_stride);

    Scratch make_scratch() const;

    /// First round: each plane, which is spoilt.
    void put_plane(int plane, Real* values, Scratch& scratch);
    /// Second round: each row's wave number.
    void convolve(int row, const MeshGeometry& geometry, double volume, WaveSums* sums, Scratch& scratch);
    /// Third round: each plane.
    void get_plane(int plane, Real* values, Scratch& scratch);

    /// What the rounds hand on for successive rows of one plane.
    std::span<Real> waves(std::size_t plane, Span rows) {
        const std::size_t length = std::size_t{2} * waves_of_row_;
        return {waves_.data() + (plane * row_count_ + rows.begin) * length, rows.size() * length};
    }

private:
    const MeshKernels<Real>& kernels_;
    const Mesh& mesh_;
    std::array<int, 3> axes_;
    int plane_count_, row_count_;
    int waves_of_row_;  ///< Padded to keep rows aligned.
    Transform<Real> points_forward_, rows_forward_, planes_forward_, planes_backward_, rows_backward_, points_backward_;
    Buffer<Real> waves_;  ///< [plane][row][point], complex.
    // For the waves of one row, by plane and point.
    std::vector<Real> plane_numbers_, point_numbers_, deconvolution_, shares_;
    std::vector<Quad<Real>> kernel_pieces_;
};

}  // namespace brisk::cpu
