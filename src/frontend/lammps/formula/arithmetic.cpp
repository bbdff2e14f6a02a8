#include "frontend/lammps/formula/arithmetic.h"

#include <optional>

namespace brisk::lammps {
namespace {

Expression whole_power(const Expression& base, int exponent) {
    return exponent == 0 ? 1.0 : square(whole_power(base, exponent / 2)) * (exponent % 2 == 1 ? base : 1.0);
}

}  // namespace

Expression power(const Expression& base, const Expression& exponent) {
    constexpr double highest_multiplied = 64;
    const std::optional<double> known = exponent.constant();
    if (known && base.constant()) {
        return std::pow(*base.constant(), *known);
    }
    if (known && *known == std::trunc(*known) && std::abs(*known) <= highest_multiplied) {
        const Expression product = whole_power(base, static_cast<int>(std::abs(*known)));
        return *known < 0 ? 1.0 / product : product;
    }
    if (known == 0.5) {
        return sqrt(base);
    }
    const Expression is_whole = exponent == floor(exponent);
    const Expression size = exp(exponent * log(select(is_whole, abs(base), base)));
    const Expression is_negative = both(base < 0.0, opposite(exponent == 2.0 * floor(0.5 * exponent)));
    return select(exponent == 0.0, 1.0, select(is_negative, -size, size));
}

}  // namespace brisk::lammps
