#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

#include "base/vec3.h"
#include "base/words.h"

// The generators that LAMMPS's set-up commands draw from, so that a seed gives the same system in both programs.

namespace brisk::lammps {

/// Normal deviates from a generator's `uniform`, by the polar method.
template <class Generator>
class NormalSource {
public:
    double normal() {
        if (has_spare_) {
            has_spare_ = false;
            return spare_;
        }
        auto& generator = static_cast<Generator&>(*this);
        while (true) {
            const double u = 2 * generator.uniform() - 1;
            const double v = 2 * generator.uniform() - 1;
            if (const double s = u * u + v * v; s > 0 && s < 1) {
                const double factor = std::sqrt(-2 * std::log(s) / s);
                spare_ = u * factor;
                has_spare_ = true;
                return v * factor;
            }
        }
    }

private:
    double spare_ = 0;
    bool has_spare_ = false;
};

/// Park and Miller's minimal standard generator.
class ParkMiller : public NormalSource<ParkMiller> {
public:
    static constexpr std::uint64_t modulus = (std::uint64_t{1} << 31) - 1;

    explicit ParkMiller(std::int32_t seed, int discarded = 0) : state_(seed) {
        for (int draw = 0; draw < discarded; ++draw) {
            uniform();
        }
    }

    /// A stream that depends on a position alone, and not on the order of atoms.
    static ParkMiller at(const Vec3d& position, std::int32_t seed);

    double uniform() {
        state_ = state_ * 16807 % modulus;
        return (1.0 / modulus) * static_cast<double>(static_cast<std::int64_t>(state_));
    }

private:
    std::uint64_t state_;
};

/// Marsaglia, Zaman and Tsang's universal generator.
class Marsaglia : public NormalSource<Marsaglia> {
public:
    static constexpr std::int32_t largest_seed = 900'000'000;

    explicit Marsaglia(std::int32_t seed);

    double uniform();
    /// Marks exactly `wanted` of `count` items.
    std::vector<bool> subset(std::size_t wanted, std::size_t count);

private:
    std::array<double, 97> lagged_{};
    int long_lag_ = 96, short_lag_ = 32;
    double arithmetic_ = 362436.0 / (1 << 24);
};

inline std::int32_t take_seed(Words& words, std::int64_t largest = ParkMiller::modulus - 1) {
    return static_cast<std::int32_t>(words.integer("the random seed", 1, largest));
}

}  // namespace brisk::lammps
