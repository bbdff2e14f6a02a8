#include "backend/cpu/simd/parts.h"

namespace brisk::cpu::BRISK_ISA {
namespace {

template <class Real>
Kernels<Real> kernels() {
    return {motion_kernels<Real>(),    list_kernels<Real>(),   tile_kernels<Real>(),
            atom_kernels<Real>(),      stream_kernels<Real>(), fused_kernels<Real>(),
            many_body_kernels<Real>(), mesh_kernels<Real>(),   listed_kernels<Real>(),
            update_kernels<Real>(),    lane_kernel()};
}

}  // namespace

KernelSet kernel_set() { return {kernels<float>(), kernels<double>()}; }

}  // namespace brisk::cpu::BRISK_ISA
