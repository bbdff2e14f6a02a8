#pragma once

#include <vector>

#include "backend/cpu/column_table.h"
#include "backend/cpu/field.h"
#include "backend/cpu/neighbourhood.h"

namespace brisk::cpu {

/// Small enough for a batch's streams to stay in the first-level cache.
constexpr std::size_t tiles_per_batch = 256;

enum class Stream { term_energy, term_force, total_force, total_energy, type_pair, of_i, of_j, charges, count };

/// One domain's present batch of pairs, with the streams that all kinds of force use.
template <class Real>
class BatchRoom {
public:
    /// Finds the pairs in range. Returns whether there are any.
    bool collect(const TileKernels<Real>& kernels, const Geometry<Real>& geometry, const TileList& list, Span rows,
                 Real squared_cutoff, bool acts_on_both) {
        const std::size_t tile_count = list.tile_count(rows);
        if (tile_count == 0) {
            return false;
        }
        open(kernels, {geometry, rows, acts_on_both}, tile_count * tile_size);
        hits_.reset(tile_count + lookahead);
        batch_.hits = hits_.data();
        kernels.collect(batch_, list.rows(), squared_cutoff);
        return make_streams();
    }

    bool collect(const AtomKernels<Real>& kernels, const Geometry<Real>& geometry, const AtomLists<Real>& lists,
                 Span slots, Real squared_cutoff, bool acts_on_both) {
        open(kernels, {geometry, slots, acts_on_both}, lists.pair_count(slots));
        const std::size_t stride = squared_distances_.size();
        partners_.reset(stride);
        separations_.reset(3 * stride);
        batch_.partners = partners_.data();
        for (std::size_t axis = 0; axis < 3; ++axis) {
            batch_.separations[axis] = &separations_[axis * stride];
        }
        kernels.collect(batch_, lists.rows(), squared_cutoff);
        return make_streams();
    }

    /// Those for the kind of list that the batch came from.
    const BatchKernels<Real>& kernels() const { return *kernels_; }
    const Batch<Real>& batch() const { return batch_; }
    std::size_t count() const { return batch_.pair_count; }

    Real* stream(Stream which) { return streams_.data() + static_cast<std::size_t>(which) * stride_; }

    OperandRoom<Real> operands;

private:
    void open(const BatchKernels<Real>& kernels, const Batch<Real>& batch, std::size_t most_pairs) {
        row_ends_.reset(batch.rows.size());
        squared_distances_.reset(stream_stride(most_pairs));
        kernels_ = &kernels;
        batch_ = batch;
        batch_.row_ends = row_ends_.data();
        batch_.squared_distances = squared_distances_.data();
    }

    bool make_streams() {
        stride_ = stream_stride(batch_.pair_count);
        streams_.reset(static_cast<std::size_t>(Stream::count) * stride_);
        return batch_.pair_count > 0;
    }

    const BatchKernels<Real>* kernels_ = nullptr;
    Batch<Real> batch_{};
    Buffer<Coordinate<Real>> partners_;
    Buffer<Hit> hits_;
    Buffer<std::uint32_t> row_ends_;
    Buffer<Real> squared_distances_, separations_, streams_;
    std::size_t stride_ = 0;
};

/// What the kinds of force share: their inputs, scratch space and outputs.
template <class Real>
struct ForceSite {
    ForceSite(const Kernels<Real>& chosen_kernels, const System& whole_system, const Neighbourhood<Real>& neighbours);

    /// Copies the types, charges and energy groups of a domain's new clusters.
    void label_atoms(int domain);

    /// Makes the pairs in range the domain's batch. Returns whether there are any.
    bool collect(int domain, const TileList& list, Span rows, Real squared_cutoff, bool acts_on_both = true) {
        return domains[domain].room.collect(kernels.tile, neighbourhood.geometry(domain), list, rows, squared_cutoff,
                                            acts_on_both);
    }

    /// Fills the stream of rows of a PairColumn for the domain's batch.
    const Real* type_pairs(int domain);

    /// Adds the energies and the virial of all domains.
    void add_totals(Totals& totals) const;

    struct alignas(cache_line) Domain {
        BatchRoom<Real> room;
        Totals totals;  ///< Its group pairs are in either order.
        std::int32_t density_past_table = no_atom;
    };

    const Kernels<Real>& kernels;
    const System& system;
    const Neighbourhood<Real>& neighbourhood;
    std::vector<Quad<Real>> spline_pieces;
    Field<Real, 1> types, charges, energy_groups;
    Constant<Real> zero{0}, one{1};

    Fields wanted;
    std::vector<Domain> domains;
    SummedField<Real, 3> forces;
    SummedField<Real, 1> atom_energies;  ///< Sums take the whole energy of a pair for each of its atoms.
    SummedField<Real, 6> atom_virials;   ///< Likewise.
};

}  // namespace brisk::cpu
