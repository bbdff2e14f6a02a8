#pragma once

#include "backend/cpu/kernels.h"

namespace brisk::cpu::BRISK_ISA {

template <class Real>
MotionKernels<Real> motion_kernels();

template <class Real>
ListKernels<Real> list_kernels();

template <class Real>
TileKernels<Real> tile_kernels();

template <class Real>
AtomKernels<Real> atom_kernels();

template <class Real>
StreamKernels<Real> stream_kernels();

template <class Real>
FusedKernels<Real> fused_kernels();

template <class Real>
ManyBodyKernels<Real> many_body_kernels();

template <class Real>
MeshKernels<Real> mesh_kernels();

template <class Real>
ListedKernels<Real> listed_kernels();

template <class Real>
UpdateKernels<Real> update_kernels();

LaneKernel lane_kernel();

}  // namespace brisk::cpu::BRISK_ISA
