#pragma once

#include <array>
#include <cmath>
#include <cstdlib>

namespace brisk {

/// Sums the terms on one dihedral angle into a Fourier series.
struct TorsionSeries {
    static constexpr int highest_order = 6;

    std::array<double, highest_order + 1> of_cosine{}, of_sine{};

    /// Adds k (1 + cos(n phi - phase)), for |n| up to `highest_order`.
    void add_periodic(double phase, double amplitude, int multiplicity) {
        of_cosine[0] += amplitude;
        of_cosine.at(std::abs(multiplicity)) += amplitude * std::cos(phase);
        of_sine.at(std::abs(multiplicity)) += (multiplicity < 0 ? -amplitude : amplitude) * std::sin(phase);
    }

    /// Adds c cos^n(phi). For Ryckaert and Bellemans's angle, phi - pi, odd powers change sign.
    void add_cosine_power(double coefficient, int power) {
        double share = std::ldexp(coefficient, -power);
        for (int k = 0; k <= power; ++k) {
            of_cosine.at(std::abs(power - 2 * k)) += share;
            share *= static_cast<double>(power - k) / (k + 1);
        }
    }

    int order() const {
        int n = highest_order;
        while (n > 0 && of_cosine[n] == 0 && of_sine[n] == 0) {
            --n;
        }
        return n;
    }
};

}  // namespace brisk
