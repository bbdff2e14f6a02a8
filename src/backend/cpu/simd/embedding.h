#pragma once

#include "backend/cpu/simd/stream.h"
#include "model/embedding_layer.h"

namespace brisk::cpu::BRISK_ISA {

/// What the formulas of an EmbeddingLayer read for one pack.
template <class Real>
struct EmbeddingSource : Table<StreamPack<Real>> {
    const EmbeddingLayer& layer;
    const Operand<Real>* operands;
    std::size_t index;

    EmbeddingSource(const EmbeddingLayer& its_layer, const Operand<Real>* columns, const Quad<Real>* pieces,
                    std::size_t at)
        : Table<StreamPack<Real>>(pieces), layer(its_layer), operands(columns), index(at) {}

    /// The choice is made when this is inlined. The table of an EmbeddingJob is its first and only operand.
    StreamPack<Real> load(const PairColumn& column) const {
        const int which = &column == &layer.density_at_j ? EmbeddingOperand::density_at_j
                          : &column == &layer.r_phi      ? EmbeddingOperand::r_phi
                                                         : EmbeddingOperand::density_at_i;
        return BRISK_ISA::load(operands[which], index);
    }
};

template <class Real>
BRISK_KERNEL void densities(const EmbeddingLayer& layer, const FormulaJob<Real>& shared_job, Real* at_i, Real* at_j) {
    using P = StreamPack<Real>;
    const FormulaJob<Real> job = shared_job;
    for (std::size_t index = 0; index < job.count; index += P::size) {
        const auto r = distance_from_squared(P::load(job.squared_distances + index));
        const auto in_range = r.squared < load(job.parameters[EmbeddingOperand::squared_cutoff], index);
        const EmbeddingSource<Real> source(layer, job.parameters, job.spline_pieces, index);
        zero_unless(in_range, density_at_i(layer, r, source)).store(at_i + index);
        if (at_j != at_i) {
            zero_unless(in_range, density_at_j(layer, r, source)).store(at_j + index);
        }
    }
}

template <class Real>
BRISK_KERNEL void embed_atoms(const EmbeddingLayer& layer, const EmbeddingJob<Real>& job) {
    using P = StreamPack<Real>;
    for (std::size_t index = 0; index < job.atom_count; index += P::size) {
        const EmbeddingSource<Real> source(layer, job.table, job.spline_pieces, index);
        const ValueAndSlope<P> embedding = embed(layer, P::load(job.densities + index), source);
        embedding.value.store(job.energies + index);
        embedding.slope.store(job.slopes + index);
    }
}

template <class Real>
BRISK_KERNEL void embedded_pairs(const EmbeddingLayer& layer, const FormulaJob<Real>& job, Operand<Real> slope_i,
                                 Operand<Real> slope_j) {
    for_each_pack(job, [&](std::size_t index, const auto& r, const auto& /*so_far*/) {
        return evaluate_embedded_pair(layer, r, load(slope_i, index), load(slope_j, index),
                                      EmbeddingSource<Real>(layer, job.parameters, job.spline_pieces, index));
    });
}

}  // namespace brisk::cpu::BRISK_ISA
