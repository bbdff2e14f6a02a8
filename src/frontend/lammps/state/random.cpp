#include "frontend/lammps/state/random.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace brisk::lammps {
namespace {

/// Jenkins's one-at-a-time hash, over bytes taken as signed.
template <class Value>
std::uint32_t mix_in(std::uint32_t hash, const Value& value) {
    for (const std::int8_t byte : std::bit_cast<std::array<std::int8_t, sizeof(Value)>>(value)) {
        hash += byte;
        hash += hash << 10;
        hash ^= hash >> 6;
    }
    return hash;
}

}  // namespace

ParkMiller ParkMiller::at(const Vec3d& position, std::int32_t seed) {
    std::uint32_t hash = mix_in(mix_in(0, seed), position);
    hash += hash << 3;
    hash ^= hash >> 11;
    hash += hash << 15;
    constexpr std::uint32_t kept_bits = (1U << 27) - 1;
    return ParkMiller(static_cast<std::int32_t>(std::max(hash & kept_bits, 1U)), 5);
}

Marsaglia::Marsaglia(std::int32_t seed) {
    const int high = (seed - 1) / 30082, low = (seed - 1) % 30082;
    std::array fibonacci{high / 177 % 177 + 2, high % 177 + 2, low / 169 % 178 + 1};
    int congruential = low % 169;
    for (double& entry : lagged_) {
        for (int bit = 1; bit <= 24; ++bit) {
            fibonacci = {fibonacci[1], fibonacci[2], fibonacci[0] * fibonacci[1] % 179 * fibonacci[2] % 179};
            congruential = (53 * congruential + 1) % 169;
            entry += congruential * fibonacci[2] % 64 >= 32 ? std::ldexp(1.0, -bit) : 0;
        }
    }
    uniform();
}

double Marsaglia::uniform() {
    const auto minus = [](double a, double b, double period) { return a >= b ? a - b : a - b + period; };
    const double lagged = lagged_[long_lag_] = minus(lagged_[long_lag_], lagged_[short_lag_], 1);
    long_lag_ = (long_lag_ + 96) % 97;
    short_lag_ = (short_lag_ + 96) % 97;
    arithmetic_ = minus(arithmetic_, 7654321.0 / (1 << 24), 16777213.0 / (1 << 24));
    return minus(lagged, arithmetic_, 1);
}

std::vector<bool> Marsaglia::subset(std::size_t wanted, std::size_t count) {
    // Each round flips items at random towards the wanted count. Too few flips are made up from the items that stayed,
    // too many are taken back from those that flipped.
    std::vector<bool> marks(count);
    std::vector<std::size_t> candidates(count);
    std::iota(candidates.begin(), candidates.end(), 0);
    for (std::size_t missing = wanted; missing > 0;) {
        const double chance =
            std::clamp(static_cast<double>(missing) / static_cast<double>(candidates.size()), 0.01, 0.99);
        std::vector<std::size_t> flipped, stayed;
        for (const std::size_t item : candidates) {
            const bool flips = uniform() < chance;
            marks[item] = marks[item] != flips;
            (flips ? flipped : stayed).push_back(item);
        }
        const bool overshot = flipped.size() > missing;
        missing = overshot ? flipped.size() - missing : missing - flipped.size();
        candidates = std::move(overshot ? flipped : stayed);
    }
    return marks;
}

}  // namespace brisk::lammps
