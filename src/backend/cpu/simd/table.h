#pragma once

#include "backend/cpu/cluster.h"
#include "backend/cpu/simd/pack.h"
#include "physics/spline.h"

namespace brisk::cpu::BRISK_ISA {

/// A register from 16-byte blocks, of which `block(k)` points to the kth.
template <class Tag, class Block>
HWY_INLINE hn::Vec<Tag> load_blocks(Tag tag, const Block& block, std::size_t first = 0) {
    constexpr std::size_t count = hn::MaxLanes(Tag{}) * sizeof(hn::TFromD<Tag>) / 16;
    if constexpr (count == 1) {
        return hn::Load(tag, block(first));
    } else {
        const hn::Half<Tag> half;
        return hn::Combine(tag, load_blocks(half, block, first + count / 2), load_blocks(half, block, first));
    }
}

/// Rows of four numbers. Loading whole rows and transposing them is several times as fast as gather instructions.
template <class P>
class Table {
public:
    using Real = typename P::Value;

    explicit Table(const Quad<Real>* rows) : rows_(rows) {}

    /// `index` holds whole numbers.
    HWY_INLINE Cubic<P> piece(const P& index) const {
        std::int32_t indices[P::size];
        convert<std::int32_t>(index * (double{sizeof(Quad<Real>)} / address_scale)).store(indices);
        // Reading them from memory is cheaper than the extractions that the compiler would choose.
        asm("" : "+m"(indices));
        Cubic<P> columns;
        BRISK_UNROLL
        for (std::size_t k = 0; k < P::parts; ++k) {
            transpose(indices + k * P::width, columns.c0.part[k], columns.c1.part[k], columns.c2.part[k],
                      columns.c3.part[k]);
        }
        return columns;
    }

private:
    using Register = hn::Vec<typename P::Tag>;
    /// The largest factor that an address can apply to an index for free.
    static constexpr std::size_t address_scale = 8;
    static constexpr std::size_t block_lanes = 16 / sizeof(Real);

    HWY_INLINE void transpose(const std::int32_t* indices, Register& c0, Register& c1, Register& c2,
                              Register& c3) const {
        // Block k comes from the row that lane `lane` of block k wants.
        const auto rows = [&](std::size_t lane, std::size_t column) {
            return load_blocks(P::tag, [&](std::size_t k) {
                return rows_->lane +
                       std::size_t{static_cast<std::uint32_t>(indices[k * block_lanes + lane])} *
                           (address_scale / sizeof(Real)) +
                       column;
            });
        };
        if constexpr (P::is_single()) {
            Register low02, high02, low13, high13;
            interleave(rows(0, 0), rows(2, 0), low02, high02);
            interleave(rows(1, 0), rows(3, 0), low13, high13);
            interleave(low02, low13, c0, c1);
            interleave(high02, high13, c2, c3);
        } else {
            interleave(rows(0, 0), rows(1, 0), c0, c1);
            interleave(rows(0, 2), rows(1, 2), c2, c3);
        }
    }

    HWY_INLINE static void interleave(Register a, Register b, Register& lower, Register& upper) {
        lower = hn::InterleaveLower(P::tag, a, b);
        upper = hn::InterleaveUpper(P::tag, a, b);
    }

    const Quad<Real>* rows_;
};

}  // namespace brisk::cpu::BRISK_ISA
