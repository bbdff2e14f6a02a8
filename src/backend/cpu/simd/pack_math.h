#pragma once

#include "backend/cpu/simd/pack.h"

#include <hwy/contrib/math/math-inl.h>

#include <limits>
#include <numbers>

#include "physics/pair_term.h"

namespace brisk::cpu::BRISK_ISA {

#define BRISK_LANEWISE(name, expression)                              \
    template <class T, int N>                                         \
    HWY_INLINE Pack<T, N> name(const Pack<T, N>& a) {                 \
        return map<Pack<T, N>>([](auto x) { return expression; }, a); \
    }
BRISK_LANEWISE(abs, hn::Abs(x))
BRISK_LANEWISE(floor, hn::Floor(x))
BRISK_LANEWISE(round, hn::Round(x))
BRISK_LANEWISE(sqrt, hn::Sqrt(x))
BRISK_LANEWISE(sin, hn::Sin(hn::DFromV<decltype(x)>{}, x))
BRISK_LANEWISE(cos, hn::Cos(hn::DFromV<decltype(x)>{}, x))
BRISK_LANEWISE(atan, hn::Atan(hn::DFromV<decltype(x)>{}, x))
BRISK_LANEWISE(log_of_positive, hn::Log(hn::DFromV<decltype(x)>{}, x))
BRISK_LANEWISE(estimate_rsqrt, hn::ApproximateReciprocalSqrt(x))
BRISK_LANEWISE(estimate_reciprocal, hn::ApproximateReciprocal(x))
#undef BRISK_LANEWISE

/// Whether one step of Newton's method takes the hardware's estimates to full precision.
template <class T>
constexpr bool has_good_estimates = (HWY_TARGET <= HWY_SSE4) && std::is_same_v<T, float>;

template <class T, int N>
HWY_INLINE Pack<T, N> rsqrt(const Pack<T, N>& x) {
    if constexpr (has_good_estimates<T>) {
        const Pack<T, N> y = estimate_rsqrt(x);
        return y + (0.5 * y) * (1.0 - (x * y) * y);
    } else {
        return 1.0 / sqrt(x);
    }
}

template <class T, int N>
HWY_INLINE Pack<T, N> reciprocal(const Pack<T, N>& x) {
    if constexpr (has_good_estimates<T>) {
        const Pack<T, N> y = estimate_reciprocal(x);
        return y + y * (1.0 - x * y);
    } else {
        return 1.0 / x;
    }
}

/// The terms `Power` to `Degree` of the series of exp(x), divided by x^Power.
template <int Power, int Degree, class P>
HWY_INLINE P exp_series(const P& x, double coefficient = 1) {
    if constexpr (Power == Degree) {
        return coefficient;
    } else {
        return exp_series<Power + 1, Degree>(x, coefficient / (Power + 1)) * x + coefficient;
    }
}

/// As 2^k exp(x - k ln 2). It takes half the instructions of Highway's, as it gives zero for subnormal results.
template <class T, int N>
HWY_INLINE Pack<T, N> exp(const Pack<T, N>& x) {
    using P = Pack<T, N>;
    constexpr int fraction_bits = std::numeric_limits<T>::digits - 1;
    constexpr int bias = std::numeric_limits<T>::max_exponent - 1;
    constexpr double ln2 = std::numbers::ln2;
    constexpr double ln2_head = 0x1.63p-1, ln2_tail = -2.1219444005469058e-4;
    // Adding this rounds k, and leaves the exponent field of 2^k in the lowest bits.
    constexpr double rounder = 1.5 * static_cast<double>(1ULL << fraction_bits) + bias;

    const P clamped = min(max(x, P(-bias * ln2)), P((bias + 1) * ln2));
    const P biased = clamped * std::numbers::log2e + rounder;
    const P k = biased - rounder;
    const auto power_of_two = map<Pack<hwy::MakeUnsigned<T>, N>>(
        [](auto bits) { return hn::ShiftLeft<fraction_bits>(bits); }, reinterpret<hwy::MakeUnsigned<T>>(biased));
    return exp_series < 0,
           P::is_single() ? 6 : 12 > (clamped - k * ln2_head - k * ln2_tail) * reinterpret<T>(power_of_two);
}

template <class T, int N>
HWY_INLINE Pack<T, N> log(const Pack<T, N>& x) {
    return select(x > 0.0, log_of_positive(x), select(x == 0.0, Pack<T, N>(-HUGE_VAL), Pack<T, N>(NAN)));
}

template <class T, int N>
HWY_INLINE Pack<T, N> atan2(const Pack<T, N>& y, const Pack<T, N>& x) {
    using P = Pack<T, N>;
    const P in_octant = atan(min(abs(x), abs(y)) / (max(abs(x), abs(y)) + std::numeric_limits<T>::min()));
    const P in_quadrant = select(abs(x) < abs(y), std::numbers::pi / 2 - in_octant, in_octant);
    const P in_half = select(x < 0.0, std::numbers::pi - in_quadrant, in_quadrant);
    return select(y < 0.0, -in_half, in_half);
}

template <class T, int N>
HWY_INLINE Pack<T, N> erfc(const Pack<T, N>& x) {
    // Chebyshev fit of (x + 3) exp(x^2) erfc(x) in (x - 3) / (x + 3), good to 2e-15 for x from 0 to 27.
    constexpr double coefficients[] = {
        2.1441352477753197e-08, 3.415971739350076e-08,  -1.8352430023834496e-07, -3.8307059438239793e-07,
        9.492493922102655e-07,  2.739793840711572e-06,  -4.718488128565396e-06,  -1.7455370092222183e-05,
        3.0385958581821777e-05, 0.00010755603990076113, -0.0002767747540241084,  -0.0005483085230400969,
        0.0030340615203587173,  -0.001212416769270308,  -0.026827234582432486,   0.11952776129593912,
        -0.3104672619022936,    0.5902283571039009,     -0.8833944531698623,     1.0740069070883405};
    const Pack<T, N> scale = reciprocal(abs(x) + 3.0);
    const Pack<T, N> t = (abs(x) - 3.0) * scale;
    Pack<T, N> fit = 0.0;
    for (const double coefficient : coefficients) {
        fit = fit * t + coefficient;
    }
    const Pack<T, N> tail = exp(-(x * x)) * fit * scale;
    return select(x < 0.0, 2.0 - tail, tail);
}

/// Unlike Distance::from_squared, this spares formulas in even powers the square root.
template <class T, int N>
HWY_INLINE Distance<Pack<T, N>> distance_from_squared(const Pack<T, N>& squared) {
    const Pack<T, N> inverse = rsqrt(squared);
    return {squared, squared * inverse, inverse, reciprocal(squared)};
}

}  // namespace brisk::cpu::BRISK_ISA
