#include "backend/cpu/mesh/convolution.h"

#include <algorithm>
#include <numbers>

#include "physics/mesh/wave.h"

namespace brisk::cpu {

template <class Real>
Convolution<Real>::Convolution(const MeshKernels<Real>& kernels, const Mesh& mesh, const std::array<int, 3>& axes,
                               std::size_t row_stride)
    : kernels_(kernels),
      mesh_(mesh),
      axes_(axes),
      plane_count_(mesh.size[axes[0]]),
      row_count_(mesh.size[axes[1]]),
      waves_of_row_((mesh.size[axes[2]] / 2 + 2) / 2 * 2) {
    // All are out of place, for which FFTW's estimates find much better plans.
    using enum TransformKind;
    const int point_count = mesh.size[axes[2]];
    const Lines real_rows{1, static_cast<int>(row_stride)};
    const Lines rows{1, waves_of_row_};
    const Lines across_rows{waves_of_row_, 1};
    const Lines across_planes{waves_of_row_ * row_count_, 1};
    points_forward_ = plan_transform<Real>(from_real, point_count, row_count_, real_rows, rows);
    rows_forward_ = plan_transform<Real>(forward, row_count_, waves_of_row_, across_rows, across_rows);
    planes_forward_ = plan_transform<Real>(forward, plane_count_, waves_of_row_, across_planes, across_rows);
    planes_backward_ = plan_transform<Real>(backward, plane_count_, waves_of_row_, across_rows, across_planes);
    rows_backward_ = plan_transform<Real>(backward, row_count_, waves_of_row_, across_rows, across_rows);
    points_backward_ = plan_transform<Real>(to_real, point_count, row_count_, rows, real_rows);
    waves_.assign_zeros(std::size_t{2} * plane_count_ * row_count_ * waves_of_row_);

    const int count = (plane_count_ * waves_of_row_ + mesh_batch_size - 1) / mesh_batch_size * mesh_batch_size;
    for (std::vector<Real>* column : {&plane_numbers_, &point_numbers_, &deconvolution_, &shares_}) {
        column->resize(count);
    }
    for (int plane = 0; plane < plane_count_; ++plane) {
        for (int point = 0; point <= point_count / 2; ++point) {
            const std::size_t at = plane * waves_of_row_ + point;
            plane_numbers_[at] = static_cast<Real>(signed_wave_number(plane, plane_count_));
            point_numbers_[at] = static_cast<Real>(point);
            deconvolution_[at] =
                static_cast<Real>(mesh.deconvolution[axes[0]][plane] * mesh.deconvolution[axes[2]][point]);
            shares_[at] = 2 * point % point_count == 0 ? 0.5 : 1;
        }
    }
    for (const Cubic<double>& c : mesh.kernel.pieces) {
        kernel_pieces_.push_back(
            {static_cast<Real>(c.c0), static_cast<Real>(c.c1), static_cast<Real>(c.c2), static_cast<Real>(c.c3)});
    }
}

template <class Real>
typename Convolution<Real>::Scratch Convolution<Real>::make_scratch() const {
    Scratch scratch;
    scratch.assign_zeros(2 * std::max<std::size_t>(shares_.size(), row_count_ * waves_of_row_));
    return scratch;
}

template <class Real>
void Convolution<Real>::put_plane(int plane, Real* values, Scratch& scratch) {
    points_forward_(values, scratch.data());
    rows_forward_(scratch.data(), &waves_[std::size_t{2} * plane * row_count_ * waves_of_row_]);
}

template <class Real>
void Convolution<Real>::convolve(int row, const MeshGeometry& geometry, double volume, WaveSums* sums,
                                 Scratch& scratch) {
    constexpr double turn = 2 * std::numbers::pi;
    Real* waves = &waves_[std::size_t{2} * row * waves_of_row_];
    planes_forward_(waves, scratch.data());
    kernels_.apply_kernel({.amplitudes = scratch.data(),
                           .count = shares_.size(),
                           .plane_numbers = plane_numbers_.data(),
                           .point_numbers = point_numbers_.data(),
                           .deconvolution = deconvolution_.data(),
                           .shares = shares_.data(),
                           .common_factor = mesh_.deconvolution[axes_[1]][row] / volume,
                           .common_vector = turn * signed_wave_number(row, row_count_) * geometry.reciprocal[1],
                           .plane_vector = turn * geometry.reciprocal[0],
                           .point_vector = turn * geometry.reciprocal[2],
                           .kernel_pieces = kernel_pieces_.data(),
                           .piece_count = static_cast<double>(kernel_pieces_.size()),
                           .inverse_spacing = mesh_.kernel.inverse_spacing,
                           .has_pole = mesh_.kernel.has_pole},
                          sums);
    planes_backward_(scratch.data(), waves);
}

template <class Real>
void Convolution<Real>::get_plane(int plane, Real* values, Scratch& scratch) {
    rows_backward_(&waves_[std::size_t{2} * plane * row_count_ * waves_of_row_], scratch.data());
    points_backward_(scratch.data(), values);
}

template class Convolution<float>;
template class Convolution<double>;

}  // namespace brisk::cpu
