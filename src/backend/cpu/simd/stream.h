#pragma once

#include "backend/cpu/kernels.h"
#include "backend/cpu/simd/pack_math.h"
#include "backend/cpu/simd/table.h"

namespace brisk::cpu::BRISK_ISA {

/// Several registers at a time hide the latency of a long formula, as far as the processor has registers to spare.
constexpr int interleaved_registers = HWY_TARGET <= HWY_AVX3 ? 4 : 2;

template <class Real>
using StreamPack = Pack<Real, register_lanes<Real> * interleaved_registers>;
static_assert(StreamPack<float>::size <= stream_padding);

template <class Real>
HWY_INLINE StreamPack<Real> load(const Operand<Real>& operand, std::size_t index) {
    return StreamPack<Real>::load(operand.values + (index & operand.index_mask));
}

template <class Formula, class Real>
HWY_INLINE auto parameters_at(const Operand<Real>* parameters, std::size_t index) {
    return load_parameters<Formula, StreamPack<Real>>([=](std::size_t k) { return load(parameters[k], index); });
}

/// Stores `formula(index, distance, term so far)` for each pack of a job.
template <class Real, class Formula>
void for_each_pack(const FormulaJob<Real>& shared_job, const Formula& formula) {
    using P = StreamPack<Real>;
    const FormulaJob<Real> job = shared_job;
    for (std::size_t index = 0; index < job.count; index += P::size) {
        const PairTerm<P> so_far{P::load(job.energies + index), P::load(job.forces_over_r + index)};
        const PairTerm<P> term = formula(index, distance_from_squared(P::load(job.squared_distances + index)), so_far);
        term.energy.store(job.energies + index);
        term.force_over_r.store(job.forces_over_r + index);
    }
}

}  // namespace brisk::cpu::BRISK_ISA
