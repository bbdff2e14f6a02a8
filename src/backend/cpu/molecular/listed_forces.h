#pragma once

#include <vector>

#include "backend/cpu/buffer.h"
#include "backend/cpu/kernels.h"
#include "backend/cpu/team.h"
#include "model/frame.h"
#include "model/system.h"

namespace brisk::cpu {

/// The listed terms that are rigid, or those that are not. Each domain takes a fixed share of each list, and sums its
/// forces apart, for the atoms that it touches.
template <class Real>
class ListedForces {
public:
    ListedForces(const ListedKernels<Real>& kernels, Team& team, const System& system, bool rigid);

    bool empty() const { return domains_[0].lists.empty(); }

    void compute(int domain, const Box& box, const Vec3d* positions, Fields wanted);

    /// Adds the forces on a run of atoms, once all domains have computed theirs.
    void add_forces(Span atoms, Vec3d* forces) const;

    /// Adds the energies and virials that the last computation was asked for.
    void add_to(Frame& frame, Fields wanted) const;

private:
    /// A domain's share of one ListedTerms, in padded columns.
    struct List {
        std::size_t index;  ///< In System::listed_terms.
        int atom_count;
        std::size_t count, stride;
        std::vector<std::int32_t> atoms;
        std::vector<std::uint32_t> rows;
        std::vector<Real> parameters;
        bool has_one_row = false;  ///< All batches then read the parameters of the first.
        std::size_t parameter_stride = 0;
        std::vector<Anchor> anchors;
        SplitEnergy energy;
    };

    struct Domain {
        ListedBatch<Real> batch;
        std::vector<List> lists;
        std::vector<std::int32_t> touched;  ///< Rising. The next three have a row for each.
        Buffer<Quad<Real>> forces;
        std::vector<double> atom_energies;
        std::vector<Tensor> atom_virials;
        Tensor virial;
    };

    List make_list(std::size_t index, Span terms) const;
    static void number_rows(Domain& own);
    void add_batch(Domain& own, List& list, Span terms, const Box& box, const Vec3d* positions, Fields wanted) const;
    static void tally_each_term(Domain& own, const List& list, Span terms, Fields wanted);

    const ListedKernels<Real>& kernels_;
    const System& system_;
    std::vector<Quad<Real>> spline_pieces_;
    std::vector<Domain> domains_;
};

}  // namespace brisk::cpu
