#pragma once

#include <cmath>

// Formulas are branch-free templates on a number type `Real`. Such a type converts from double, has + - * / and the
// comparisons (with itself and with double), and offers the functions below for argument-dependent lookup. Comparisons
// give a condition, which only `select` takes.

namespace brisk {

using std::abs;
using std::atan2;
using std::cos;
using std::erfc;
using std::exp;
using std::floor;
using std::log;
using std::sin;
using std::sqrt;

inline double rsqrt(double x) { return 1 / std::sqrt(x); }
inline double min(double a, double b) { return b < a ? b : a; }
inline double max(double a, double b) { return a < b ? b : a; }
inline double select(bool condition, double if_true, double if_false) { return condition ? if_true : if_false; }

/// A value that is the same for all atoms but not part of the formula. A GPU kernel gets it as an argument, so that a
/// new value needs no new compilation.
template <class Real>
Real uniform(double value) {
    if constexpr (requires { Real::uniform(value); }) {
        return Real::uniform(value);
    } else {
        return Real(value);
    }
}

/// Whether a formula may use an approximation that is only good to single precision.
template <class Real>
constexpr bool is_single() {
    if constexpr (requires { Real::is_single(); }) {
        return Real::is_single();
    } else {
        return false;
    }
}

template <class Real>
Real square(const Real& x) {
    return x * x;
}

template <class Real>
Real cube(const Real& x) {
    return x * x * x;
}

/// c0 + c1 x + c2 x^2 + ...
template <class Real, class... Doubles>
Real polynomial(const Real& x, double c0, Doubles... higher) {
    if constexpr (sizeof...(higher) == 0) {
        return Real(c0);
    } else {
        return polynomial(x, higher...) * x + c0;
    }
}

}  // namespace brisk
