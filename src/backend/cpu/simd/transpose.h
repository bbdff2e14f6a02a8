#pragma once

#include <concepts>

#include "backend/cpu/cluster.h"
#include "backend/cpu/simd/pack.h"

// Between rows of up to four numbers in memory and packs of their columns. Moving whole rows and transposing them is
// several times as fast as gather and scatter instructions.

namespace brisk::cpu::BRISK_ISA {

template <class T>
constexpr std::size_t block_lanes = 16 / sizeof(T);

/// A register from 16-byte blocks, of which `block(k)` points to the kth.
template <class Tag, class Block>
HWY_INLINE hn::Vec<Tag> load_blocks(Tag tag, const Block& block, std::size_t first = 0) {
    constexpr std::size_t count = hn::MaxLanes(Tag{}) / block_lanes<hn::TFromD<Tag>>;
    if constexpr (count == 1) {
        return hn::LoadU(tag, block(first));
    } else {
        const hn::Half<Tag> half;
        return hn::Combine(tag, load_blocks(half, block, first + count / 2), load_blocks(half, block, first));
    }
}

/// Calls `visit(k, block)` for the 16-byte blocks of a register.
template <class Tag, class Visit>
HWY_INLINE void for_each_block(Tag /*tag*/, hn::Vec<Tag> values, const Visit& visit, std::size_t first = 0) {
    constexpr std::size_t count = hn::MaxLanes(Tag{}) / block_lanes<hn::TFromD<Tag>>;
    if constexpr (count == 1) {
        visit(first, values);
    } else {
        const hn::Half<Tag> half;
        for_each_block(half, hn::LowerHalf(half, values), visit, first);
        for_each_block(half, hn::UpperHalf(half, values), visit, first + count / 2);
    }
}

/// Transposes the 2 x 2 matrix in each block of two registers of doubles.
template <class Tag, class Register>
HWY_INLINE void transpose_blocks(Tag tag, Register& a, Register& b) {
    const Register lower = hn::InterleaveLower(tag, a, b);
    b = hn::InterleaveUpper(tag, a, b);
    a = lower;
}

/// Transposes the 4 x 4 matrix in each block of four registers of floats.
template <class Tag, class Register>
HWY_INLINE void transpose_blocks(Tag tag, Register& a, Register& b, Register& c, Register& d) {
    transpose_blocks(tag, a, c);
    transpose_blocks(tag, b, d);
    transpose_blocks(tag, a, b);
    transpose_blocks(tag, c, d);
}

template <class P>
struct Columns {
    P x, y, z, w;
};

/// `row(lane)` points to the four numbers of that lane.
template <class P, class Row>
HWY_INLINE Columns<P> load_rows(const Row& row) {
    constexpr std::size_t lanes = block_lanes<typename P::Value>;
    Columns<P> c;
    BRISK_UNROLL
    for (std::size_t k = 0; k < P::parts; ++k) {
        // Each block comes from the row that its lane `lane` wants.
        const auto rows = [&](std::size_t lane, std::size_t column) {
            return load_blocks(P::tag,
                               [&](std::size_t block) { return row(k * P::width + block * lanes + lane) + column; });
        };
        if constexpr (lanes == 4) {
            c.x.part[k] = rows(0, 0), c.y.part[k] = rows(1, 0), c.z.part[k] = rows(2, 0), c.w.part[k] = rows(3, 0);
            transpose_blocks(P::tag, c.x.part[k], c.y.part[k], c.z.part[k], c.w.part[k]);
        } else {
            c.x.part[k] = rows(0, 0), c.y.part[k] = rows(1, 0), c.z.part[k] = rows(0, 2), c.w.part[k] = rows(1, 2);
            transpose_blocks(P::tag, c.x.part[k], c.y.part[k]);
            transpose_blocks(P::tag, c.z.part[k], c.w.part[k]);
        }
    }
    return c;
}

/// The number after the last vector must be readable.
template <class P, std::invocable<std::size_t> Index>
HWY_INLINE Vec3<P> load_vectors(const Vec3d* vectors, const Index& index) {
    const Columns<P> c = load_rows<P>([&](std::size_t lane) { return &vectors[index(lane)].x; });
    return {c.x, c.y, c.z};
}

/// Calls `visit(lane, first column, block)` for the blocks that make up each lane's row.
template <class P, class Visit>
HWY_INLINE void for_each_row_block(Columns<P> c, const Visit& visit) {
    constexpr std::size_t lanes = block_lanes<typename P::Value>;
    BRISK_UNROLL
    for (std::size_t k = 0; k < P::parts; ++k) {
        const auto rows = [&](const P& source, std::size_t lane, std::size_t column) {
            for_each_block(P::tag, source.part[k], [&](std::size_t block, auto values) {
                visit(k * P::width + block * lanes + lane, column, values);
            });
        };
        if constexpr (P::is_single()) {
            transpose_blocks(P::tag, c.x.part[k], c.y.part[k], c.z.part[k], c.w.part[k]);
            rows(c.x, 0, 0), rows(c.y, 1, 0), rows(c.z, 2, 0), rows(c.w, 3, 0);
        } else {
            transpose_blocks(P::tag, c.x.part[k], c.y.part[k]);
            transpose_blocks(P::tag, c.z.part[k], c.w.part[k]);
            rows(c.x, 0, 0), rows(c.z, 0, 2), rows(c.y, 1, 0), rows(c.w, 1, 2);
        }
    }
}

template <class P, std::invocable<std::size_t> Index>
HWY_INLINE void store_vectors(const Vec3<P>& v, Vec3d* vectors, const Index& index) {
    for_each_row_block(Columns<P>{v.x, v.y, v.z, v.z}, [&](std::size_t lane, std::size_t column, auto values) {
        if (column == 0) {
            hn::StoreU(values, hn::Full128<double>{}, &vectors[index(lane)].x);
        } else {
            vectors[index(lane)].z = hn::GetLane(values);
        }
    });
}

// The same for vectors that already lie in columns.

template <class P, std::size_t Length>
HWY_INLINE Vec3<P> load_vectors(const typename P::Value (&columns)[3][Length], std::size_t at) {
    return {P::load(columns[0] + at), P::load(columns[1] + at), P::load(columns[2] + at)};
}

template <class P, std::size_t Length>
HWY_INLINE void store_vectors(const Vec3<P>& v, typename P::Value (&columns)[3][Length], std::size_t at) {
    v.x.store(columns[0] + at);
    v.y.store(columns[1] + at);
    v.z.store(columns[2] + at);
}

/// The fourth numbers become zero.
template <class P, class Index>
HWY_INLINE void store_rows(const Vec3<P>& v, Quad<typename P::Value>* rows, const Index& index) {
    for_each_row_block(Columns<P>{v.x, v.y, v.z, 0.0}, [&](std::size_t lane, std::size_t column, auto values) {
        hn::Store(values, hn::Full128<typename P::Value>{}, rows[index(lane)].lane + column);
    });
}

/// Lanes may share a row.
template <class P, class Index>
HWY_INLINE void add_to_rows(const Vec3<P>& v, Quad<typename P::Value>* rows, const Index& index) {
    for_each_row_block(Columns<P>{v.x, v.y, v.z, 0.0}, [&](std::size_t lane, std::size_t column, auto values) {
        const hn::Full128<typename P::Value> tag;
        auto* place = rows[index(lane)].lane + column;
        hn::Store(hn::Add(hn::Load(tag, place), values), tag, place);
    });
}

}  // namespace brisk::cpu::BRISK_ISA
