#include "frontend/lammps/pair/mixing.h"

#include <cmath>

namespace brisk::lammps {

namespace {

double mix_energies(MixingRule rule, double a, double b, double sigma_a, double sigma_b) {
    const double sum6 = square(cube(sigma_a)) + square(cube(sigma_b));
    return std::sqrt(a * b) * (rule == MixingRule::sixth_power && sum6 > 0 ? 2 * cube(sigma_a * sigma_b) / sum6 : 1);
}

}  // namespace

double mix_lengths(MixingRule rule, double a, double b) {
    if (a == b) {
        return a;
    }
    if (rule == MixingRule::sixth_power) {
        return std::cbrt(std::sqrt((square(cube(a)) + square(cube(b))) / 2));
    }
    return rule == MixingRule::geometric ? std::sqrt(a * b) : (a + b) / 2;
}

Coefficients mix_coefficients(MixingRule rule, std::span<const Coefficient> kinds, const Coefficients& a,
                              const Coefficients& b) {
    Coefficients mixed = a;
    for (std::size_t k = 0; k < kinds.size(); ++k) {
        const bool has_diameter = k + 1 < kinds.size() && kinds[k + 1].mixing == Mixing::length;
        switch (kinds[k].mixing) {
            case Mixing::energy:
                mixed[k] = has_diameter ? mix_energies(rule, a[k], b[k], a[k + 1], b[k + 1]) : std::sqrt(a[k] * b[k]);
                break;
            case Mixing::length:
                mixed[k] = mix_lengths(rule, a[k], b[k]);
                break;
            case Mixing::arithmetic:
                mixed[k] = (a[k] + b[k]) / 2;
                break;
            case Mixing::geometric:
                mixed[k] = std::sqrt(a[k] * b[k]);
                break;
            case Mixing::second_type:
                mixed[k] = b[k];
                break;
            default:
                break;
        }
    }
    return mixed;
}

}  // namespace brisk::lammps
