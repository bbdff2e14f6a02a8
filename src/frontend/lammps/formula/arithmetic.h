#pragma once

// What formulas and regions need beyond physics/number.h, for both double and Expression.

#include <cmath>

#include "model/expression.h"
#include "physics/number.h"

namespace brisk::lammps {

inline bool both(bool a, bool b) { return a && b; }
inline bool either(bool a, bool b) { return a || b; }
inline bool opposite(bool a) { return !a; }
inline Expression both(const Expression& a, const Expression& b) { return select(a, b, 0.0); }
inline Expression either(const Expression& a, const Expression& b) { return select(a, 1.0, b); }
inline Expression opposite(const Expression& a) { return a == 0.0; }

template <class Real>
auto between(const Real& lo, const Real& x, const Real& hi) {
    return both(x >= lo, x <= hi);
}

template <class Real>
Real ceiling(const Real& x) {
    return -floor(-x);
}

inline double modulo(double a, double b) { return std::fmod(a, b); }
inline Expression modulo(const Expression& a, const Expression& b) {
    const Expression rest = abs(a) - floor(abs(a / b)) * abs(b);
    return select(a < 0.0, -rest, rest);
}

inline double power(double base, double exponent) { return std::pow(base, exponent); }
Expression power(const Expression& base, const Expression& exponent);

}  // namespace brisk::lammps
