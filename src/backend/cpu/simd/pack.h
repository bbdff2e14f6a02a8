#pragma once

#include <hwy/highway.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

/// An entry point of this folder. With everything inlined into it, no function that other folders share is left in an
/// object file that uses wider instructions.
#define BRISK_KERNEL [[gnu::flatten]]
/// Arrays of registers only stay in registers if the loops over them are unrolled.
#define BRISK_UNROLL _Pragma("GCC unroll 16")

namespace brisk::cpu::BRISK_ISA {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
constexpr int register_lanes = HWY_MAX_BYTES / sizeof(T);

/// How N values are laid out in registers.
template <class T, int N>
struct Layout {
    using Tag = hn::CappedTag<T, N>;
    static constexpr Tag tag{};
    static constexpr std::size_t width = N < register_lanes<T> ? N : register_lanes<T>;
    static constexpr std::size_t parts = N / width;
};

/// Applies an operation register by register.
template <class Result, class Operation, class... Inputs>
HWY_INLINE Result map(const Operation& operation, const Inputs&... inputs) {
    Result result;
    BRISK_UNROLL
    for (std::size_t k = 0; k < Result::parts; ++k) {
        result.part[k] = operation(inputs.part[k]...);
    }
    return result;
}

/// Makes each register from the number of its first lane.
template <class Result, class Make>
HWY_INLINE Result generate(const Make& make) {
    Result result;
    BRISK_UNROLL
    for (std::size_t k = 0; k < Result::parts; ++k) {
        result.part[k] = make(k * Result::width);
    }
    return result;
}

template <class T, int N>
struct Condition : Layout<T, N> {
    using L = Layout<T, N>;

    hn::Mask<typename L::Tag> part[L::parts];

    /// Lane 0 is the lowest bit.
    HWY_INLINE static Condition from_bits(std::uint32_t bits) {
        return generate<Condition>([bits](std::size_t lane) {
            if constexpr (HWY_TARGET <= HWY_AVX3) {
                const std::uint64_t shifted = bits >> lane;
                return hn::LoadMaskBits(L::tag, reinterpret_cast<const std::uint8_t*>(&shifted));
            } else {
                // All parts share one broadcast.
                const hn::RebindToUnsigned<typename L::Tag> whole;
                hn::TFromD<decltype(whole)> lane_bits[L::width];
                BRISK_UNROLL
                for (std::size_t k = 0; k < L::width; ++k) {
                    lane_bits[k] = 1U << (lane + k);
                }
                return hn::RebindMask(L::tag, hn::TestBit(hn::Set(whole, bits), hn::LoadU(whole, lane_bits)));
            }
        });
    }

    HWY_INLINE std::uint32_t bits() const {
        std::uint32_t all = 0;
        BRISK_UNROLL
        for (std::size_t k = 0; k < L::parts; ++k) {
            std::conditional_t<(L::width > 8), std::uint16_t, std::uint8_t> some;
            hn::StoreMaskBits(L::tag, part[k], reinterpret_cast<std::uint8_t*>(&some));
            all |= std::uint32_t{some} << (k * L::width);
        }
        return all;
    }

    HWY_INLINE friend Condition operator&(const Condition& a, const Condition& b) {
        return map<Condition>([](auto x, auto y) { return hn::And(x, y); }, a, b);
    }
};

/// N numbers in as many registers as they need: the number type that formulas are instantiated on.
template <class T, int N>
struct Pack : Layout<T, N> {
    using L = Layout<T, N>;
    using Value = T;
    using Flags = Condition<T, N>;
    static constexpr std::size_t size = N;

    hn::Vec<typename L::Tag> part[L::parts];

    Pack() = default;
    // g++ makes the implicit copies through memory, in pieces that stall the load that follows.
    HWY_INLINE Pack(const Pack& other) { *this = other; }
    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it owns nothing.
    HWY_INLINE Pack& operator=(const Pack& other) {
        BRISK_UNROLL
        for (std::size_t k = 0; k < L::parts; ++k) {
            part[k] = other.part[k];
        }
        return *this;
    }
    HWY_INLINE Pack(double value) : Pack(broadcast(static_cast<T>(value))) {}

    static constexpr bool is_single() { return std::is_same_v<T, float>; }

    HWY_INLINE static Pack broadcast(T value) {
        return generate<Pack>([value](std::size_t) { return hn::Set(L::tag, value); });
    }
    HWY_INLINE static Pack count_from(T first) {
        return broadcast(first) + generate<Pack>([](std::size_t lane) { return hn::Iota(L::tag, lane); });
    }
    HWY_INLINE static Pack load(const T* values) {
        return generate<Pack>([values](std::size_t lane) { return hn::LoadU(L::tag, values + lane); });
    }
    HWY_INLINE void store(T* values) const {
        BRISK_UNROLL
        for (std::size_t k = 0; k < L::parts; ++k) {
            hn::StoreU(part[k], L::tag, values + k * L::width);
        }
    }

#define BRISK_LANEWISE(Result, name, operation)                                       \
    HWY_INLINE friend Result name(const Pack& a, const Pack& b) {                     \
        return map<Result>([](auto x, auto y) { return hn::operation(x, y); }, a, b); \
    }
    BRISK_LANEWISE(Pack, operator+, Add)
    BRISK_LANEWISE(Pack, operator-, Sub)
    BRISK_LANEWISE(Pack, operator*, Mul)
    BRISK_LANEWISE(Pack, operator/, Div)
    BRISK_LANEWISE(Pack, operator&, And)
    BRISK_LANEWISE(Flags, operator<, Lt)
    BRISK_LANEWISE(Flags, operator<=, Le)
    BRISK_LANEWISE(Flags, operator>, Gt)
    BRISK_LANEWISE(Flags, operator>=, Ge)
    BRISK_LANEWISE(Flags, operator==, Eq)
    BRISK_LANEWISE(Flags, operator!=, Ne)
#undef BRISK_LANEWISE

    /// Unlike a flip of the sign bit, this can be folded into the next operation.
    HWY_INLINE friend Pack operator-(const Pack& a) { return -1.0 * a; }
    HWY_INLINE Pack& operator+=(const Pack& b) { return *this = *this + b; }
    HWY_INLINE Pack& operator-=(const Pack& b) { return *this = *this - b; }

    HWY_INLINE friend Pack select(const Flags& condition, const Pack& if_true, const Pack& if_false) {
        return map<Pack>([](auto m, auto x, auto y) { return hn::IfThenElse(m, x, y); }, condition, if_true, if_false);
    }
    HWY_INLINE friend Pack zero_unless(const Flags& condition, const Pack& a) {
        return map<Pack>([](auto m, auto x) { return hn::IfThenElseZero(m, x); }, condition, a);
    }

    // Like the scalar ones, these give `a` if either is NaN. On x86 that is one instruction with the order reversed.
    HWY_INLINE friend Pack min(const Pack& a, const Pack& b) {
        if constexpr (HWY_TARGET <= HWY_SSE4) {
            return map<Pack>([](auto x, auto y) { return hn::Min(y, x); }, a, b);
        } else {
            return select(b < a, b, a);
        }
    }
    HWY_INLINE friend Pack max(const Pack& a, const Pack& b) {
        if constexpr (HWY_TARGET <= HWY_SSE4) {
            return map<Pack>([](auto x, auto y) { return hn::Max(y, x); }, a, b);
        } else {
            return select(a < b, b, a);
        }
    }

    HWY_INLINE friend T sum_of_lanes(const Pack& a) {
        auto total = a.part[0];
        BRISK_UNROLL
        for (std::size_t k = 1; k < L::parts; ++k) {
            total = hn::Add(total, a.part[k]);
        }
        return hn::GetLane(hn::SumOfLanes(L::tag, total));
    }
};

/// Changes the type of the values. From floating point to integers it cuts off the fraction.
template <class To, class From, int N>
HWY_INLINE Pack<To, N> convert(const Pack<From, N>& from) {
    using Result = Pack<To, N>;
    using Source = Pack<From, N>;
    if constexpr (std::is_same_v<To, From>) {
        return from;
    } else if constexpr (sizeof(To) == sizeof(From)) {
        return map<Result>([](auto x) { return hn::ConvertTo(Result::tag, x); }, from);
    } else if constexpr (Result::parts == Source::parts && sizeof(To) > sizeof(From)) {
        return map<Result>([](auto x) { return hn::PromoteTo(Result::tag, x); }, from);
    } else if constexpr (Result::parts == Source::parts) {
        return map<Result>([](auto x) { return hn::DemoteTo(Result::tag, x); }, from);
    } else if constexpr (sizeof(To) > sizeof(From)) {
        return generate<Result>([&from](std::size_t lane) {
            const hn::Half<typename Source::Tag> half;
            const auto whole = from.part[lane / Source::width];
            return hn::PromoteTo(Result::tag,
                                 lane % Source::width == 0 ? hn::LowerHalf(half, whole) : hn::UpperHalf(half, whole));
        });
    } else {
        return generate<Result>([&from](std::size_t lane) {
            const hn::Half<typename Result::Tag> half;
            const std::size_t k = lane / Source::width;
            return hn::Combine(Result::tag, hn::DemoteTo(half, from.part[k + 1]), hn::DemoteTo(half, from.part[k]));
        });
    }
}

/// Keeps the bits.
template <class To, class From, int N>
HWY_INLINE Pack<To, N> reinterpret(const Pack<From, N>& from) {
    return map<Pack<To, N>>([](auto x) { return hn::BitCast(Pack<To, N>::tag, x); }, from);
}

/// A small whole number as an integer. This takes fewer instructions than `convert`, which must mind overflow.
template <class T, int N>
HWY_INLINE Pack<hwy::MakeSigned<T>, N> small_integer(const Pack<T, N>& whole) {
    const Pack<T, N> no_fraction_left = whole.is_single() ? 0x1p23 : 0x1p52;
    return reinterpret<hwy::MakeSigned<T>>(whole + no_fraction_left) -
           reinterpret<hwy::MakeSigned<T>>(no_fraction_left);
}

}  // namespace brisk::cpu::BRISK_ISA
