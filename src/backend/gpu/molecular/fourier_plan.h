#pragma once

#include "backend/gpu/molecular/module.h"

namespace brisk::gpu::molecular {

/// How kernels/molecular/fourier.cl goes about a mesh of one size.
class FourierPlan {
public:
    /// Throws BackendLimit if a line of the mesh does not fit in shared memory.
    FourierPlan(const Vec3i& size, Precision precision);

    /// Adds the butterflies, the twiddle factors and the buffer for the spectrum.
    void add_to(Module& module) const;

    std::size_t spectrum_size() const { return std::size_t{1} * size_.x * size_.y * half_z(); }
    Launch tabulation(const Module& module) const;
    /// From the density to the potential. `number` is that of the mesh.
    void append_convolution(Launches& launches, const Module& module, bool with_totals, unsigned number) const;

private:
    int half_z() const { return size_.z / 2 + 1; }

    Vec3i size_;
    Precision precision_;
    bool whole_planes_;
    int rows_;     ///< Lines along z for each group.
    int columns_;  ///< Lines along x or y for each group.
    int group_size_;
};

}  // namespace brisk::gpu::molecular
