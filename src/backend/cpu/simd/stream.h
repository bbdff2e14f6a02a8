#pragma once

#include "backend/cpu/kernels.h"
#include "backend/cpu/simd/pack_math.h"
#include "backend/cpu/simd/table.h"

namespace brisk::cpu::BRISK_ISA {

/// Two registers at a time hide most of the latency of a long formula. The emulated set is there to be portable, and
/// compiles faster with one.
template <class Real>
using StreamPack = Pack<Real, register_lanes<Real>*(HWY_TARGET == HWY_EMU128 && sizeof(Real) == 4 ? 1 : 2)>;

template <class Real>
HWY_INLINE StreamPack<Real> load(const Operand<Real>& operand, std::size_t index) {
    return StreamPack<Real>::load(operand.values + (index & operand.index_mask));
}

template <class Formula, class Real>
HWY_INLINE auto parameters_at(const Operand<Real>* parameters, std::size_t index) {
    return load_parameters<Formula, StreamPack<Real>>([=](std::size_t k) { return load(parameters[k], index); });
}

}  // namespace brisk::cpu::BRISK_ISA
