#pragma once

#include "backend/cpu/cluster.h"
#include "base/box.h"
#include "base/tensor.h"

// A batch of listed terms goes through three loops: one measures the arms, one is the formula, and one hands the pulls
// to the atoms. Only the second is compiled for each form.

namespace brisk::cpu {

/// Lists of terms are padded to a multiple of this.
constexpr std::size_t listed_padding = 16;
constexpr std::size_t terms_per_batch = 8 * listed_padding;
constexpr int most_listed_atoms = 5;

template <class Real>
struct alignas(cache_line) ListedBatch {
    using Stream = Real[terms_per_batch];

    Stream arms[most_listed_atoms - 1][3], pulls[most_listed_atoms - 1][3];
    Stream energies, coulomb_energies;
};

/// Columns of one number for each term.
template <class T>
struct TermColumns {
    const T* values;
    std::size_t stride;

    constexpr const T* operator[](std::size_t column) const { return values + column * stride; }
};

template <class Real>
struct ListedJob {
    std::size_t count;
    int atom_count;
    TermColumns<std::int32_t> atoms;
    TermColumns<std::uint32_t> rows;  ///< Where each atom's force goes.
    TermColumns<Real> parameters;
    const Quad<Real>* spline_pieces;
};

template <class Real>
struct ListedKernels {
    using Formula = void (*)(const ListedJob<Real>& job, ListedBatch<Real>& batch);

    /// `anchors` has one for each term of the job, or is null.
    void (*measure)(const ListedJob<Real>& job, const Box& box, const Vec3d* positions, const Vec3d* anchors,
                    ListedBatch<Real>& batch);
    const Formula* forms;  ///< As in ListedForm.
    void (*spread)(const ListedJob<Real>& job, const ListedBatch<Real>& batch, Quad<Real>* forces);
    /// The virial is that of the arms alone.
    void (*tally)(const ListedJob<Real>& job, const ListedBatch<Real>& batch, double& energy, double& coulomb_energy,
                  Tensor& virial);
};

}  // namespace brisk::cpu
