#pragma once

#include "backend/cpu/pair_kernels.h"
#include "model/frame.h"

namespace brisk {
struct EmbeddingLayer;
}  // namespace brisk

namespace brisk::cpu {

/// The order of the parameters in a FormulaJob for the pairs of an EmbeddingLayer.
struct EmbeddingOperand {
    enum { density_at_i, density_at_j, r_phi, squared_cutoff };
};

template <class Real>
struct EmbeddingJob {
    std::size_t atom_count;
    const Real* densities;
    const Operand<Real>* table;
    const Quad<Real>* spline_pieces;
    Real *energies, *slopes;
};

/// Each lane of a three-body job belongs to one centre atom.
constexpr int centres_per_job = 16;

/// The nth neighbour of each centre, or the centres themselves.
template <class Real>
struct alignas(cache_line) LegRow {
    using Lanes = Real[centres_per_job];

    Lanes offset[3];  ///< From the centre.
    Lanes type_pair, element;
    Lanes force[3], energy[1], virial[6];  ///< The atom's share of the centre's terms.
    Lanes scratch[7];
};

/// Parameters 4 k to 4 k + 3 of row r are quads[k * row_count + r]. A single row serves for all.
template <class Real>
struct ParameterRows {
    const Quad<Real>* quads;
    std::size_t row_count;
};

template <class Real>
struct ThreeBodyJob {
    ParameterRows<Real> pair_parameters, triplet_parameters;
    Real element_count;
    LegRow<Real>* rows;  ///< The centres, then their neighbours.
    const std::uint32_t* leg_counts;
    Fields wanted;
    Totals* totals;  ///< Added to.
};

template <class Real>
struct ManyBodyKernels {
    using ThreeBody = void (*)(const ThreeBodyJob<Real>& job);

    /// What the atoms of each pair lend each other. If the two are equal, so may the streams be.
    void (*densities)(const EmbeddingLayer& layer, const FormulaJob<Real>& job, Real* at_i, Real* at_j);
    void (*embed)(const EmbeddingLayer& layer, const EmbeddingJob<Real>& job);
    void (*embedded_pairs)(const EmbeddingLayer& layer, const FormulaJob<Real>& job, Operand<Real> slope_i,
                           Operand<Real> slope_j);

    const ThreeBody* three_body;  ///< As in ThreeBodyForm.
};

}  // namespace brisk::cpu
