#pragma once

#include <stdexcept>

#include "model/expression.h"
#include "physics/number.h"

namespace brisk {

/// What an operation other than `constant` and `variable` gives, on any number type. It ignores surplus operands.
template <class Real>
Real operate(Operation operation, const Real& a, const Real& b, const Real& c) {
    switch (operation) {
        case Operation::negate:
            return -a;
        case Operation::abs:
            return abs(a);
        case Operation::floor:
            return floor(a);
        case Operation::sqrt:
            return sqrt(a);
        case Operation::exp:
            return exp(a);
        case Operation::log:
            return log(a);
        case Operation::sin:
            return sin(a);
        case Operation::cos:
            return cos(a);
        case Operation::erfc:
            return erfc(a);
        case Operation::add:
            return a + b;
        case Operation::subtract:
            return a - b;
        case Operation::multiply:
            return a * b;
        case Operation::divide:
            return a / b;
        case Operation::min:
            return min(a, b);
        case Operation::max:
            return max(a, b);
        case Operation::atan2:
            return atan2(a, b);
        case Operation::less:
            return select(a < b, Real(1.0), Real(0.0));
        case Operation::less_or_equal:
            return select(a <= b, Real(1.0), Real(0.0));
        case Operation::equal:
            return select(a == b, Real(1.0), Real(0.0));
        case Operation::choose:
            return select(a == Real(0.0), c, b);
        case Operation::constant:
        case Operation::variable:
            break;
    }
    throw std::logic_error("an operation without operands");
}

}  // namespace brisk
