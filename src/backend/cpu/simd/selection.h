#pragma once

#include "backend/cpu/simd/pack.h"

namespace brisk::cpu::BRISK_ISA {

HWY_INLINE std::size_t count_bits(std::uint32_t bits) { return __builtin_popcount(bits); }

/// Moves the lanes that `bits` picks to the start of a register, or back. Highway 1.0 only has the first.
template <class T>
class Selection {
public:
    using Tag = hn::ScalableTag<T>;
    using Register = hn::Vec<Tag>;

#if HWY_TARGET <= HWY_AVX3
    HWY_INLINE static Register compress(Register values, std::uint32_t bits) {
        if constexpr (sizeof(T) == 4) {
            return from_words(_mm512_maskz_compress_epi32(bits, words(values)));
        } else {
            return from_words(_mm512_maskz_compress_epi64(bits, words(values)));
        }
    }

    HWY_INLINE static Register expand(Register values, std::uint32_t bits) {
        if constexpr (sizeof(T) == 4) {
            return from_words(_mm512_maskz_expand_epi32(bits, words(values)));
        } else {
            return from_words(_mm512_maskz_expand_epi64(bits, words(values)));
        }
    }

private:
    HWY_INLINE static __m512i words(Register values) { return hn::BitCast(hn::ScalableTag<int>{}, values).raw; }
    HWY_INLINE static Register from_words(__m512i raw) { return hn::BitCast(Tag{}, hn::Vec512<int>{raw}); }
#else
    HWY_INLINE static Register compress(Register values, std::uint32_t bits) {
        return permute<false>(values, tables.compress[bits & (patterns - 1)]);
    }

    HWY_INLINE static Register expand(Register values, std::uint32_t bits) {
        return permute<true>(values, tables.expand[bits & (patterns - 1)]);
    }

private:
    /// The smallest piece of a register that one instruction moves to any place.
    using Piece = std::conditional_t<HWY_TARGET == HWY_AVX2, std::int32_t, std::int8_t>;
    static constexpr int pieces = register_lanes<Piece>;
    static constexpr int patterns = 1 << register_lanes<T>;

    /// For each pattern, the piece that goes to each place; negative for zero.
    struct Tables {
        std::int8_t compress[patterns][pieces]{}, expand[patterns][pieces]{};

        constexpr Tables() {
            for (int bits = 0; bits < patterns; ++bits) {
                for (int piece = 0, packed = 0; piece < pieces; ++piece) {
                    const bool is_picked = (bits >> (piece * register_lanes<T> / pieces) & 1) != 0;
                    expand[bits][piece] = static_cast<std::int8_t>(is_picked ? packed : -128);
                    if (is_picked) {
                        compress[bits][packed++] = static_cast<std::int8_t>(piece);
                    }
                }
            }
        }
    };
    static constexpr Tables tables{};

    template <bool HasZeros>
    HWY_INLINE static Register permute(Register values, const std::int8_t* order) {
        const hn::ScalableTag<Piece> tag;
        const auto narrow_order = hn::LoadU(hn::Rebind<std::int8_t, decltype(tag)>{}, order);
#if HWY_TARGET == HWY_AVX2
        const auto indices = hn::PromoteTo(tag, narrow_order);
        const auto moved = hn::TableLookupLanes(hn::BitCast(tag, values), hn::Indices256<Piece>{indices.raw});
        return hn::BitCast(Tag{}, HasZeros ? hn::AndNot(hn::BroadcastSignBit(indices), moved) : moved);
#else
        return hn::BitCast(Tag{}, hn::TableLookupBytesOr0(hn::BitCast(tag, values), narrow_order));
#endif
    }
#endif
};

/// Writes the picked lanes one after another. It may write a whole pack.
template <class T, int N>
HWY_INLINE void store_picked(const Pack<T, N>& values, std::uint32_t bits, T* out) {
    BRISK_UNROLL
    for (std::size_t k = 0; k < values.parts; ++k) {
        const std::size_t lane = k * values.width;
        hn::StoreU(Selection<T>::compress(values.part[k], bits >> lane), values.tag,
                   out + count_bits(bits & ((1U << lane) - 1)));
    }
}

/// The reverse of store_picked. The other lanes are zero.
template <class P>
HWY_INLINE P load_picked(std::uint32_t bits, const typename P::Value* in) {
    return generate<P>([=](std::size_t lane) {
        const auto packed = hn::LoadU(P::tag, in + count_bits(bits & ((1U << lane) - 1)));
        return Selection<typename P::Value>::expand(packed, bits >> lane);
    });
}

}  // namespace brisk::cpu::BRISK_ISA
