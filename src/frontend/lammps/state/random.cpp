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
    // Items hop at random from the side that has too many to the other, until the count is right.
    std::vector<std::size_t> unmarked(count), marked;
    std::iota(unmarked.begin(), unmarked.end(), 0);
    while (marked.size() != wanted) {
        const bool adding = marked.size() < wanted;
        std::vector<std::size_t>& from = adding ? unmarked : marked;
        std::vector<std::size_t>& to = adding ? marked : unmarked;
        const double surplus = std::abs(static_cast<double>(wanted) - static_cast<double>(marked.size()));
        const double chance = std::clamp(surplus / static_cast<double>(from.size()), 0.01, 0.99);
        std::vector<std::size_t> staying;
        for (const std::size_t item : from) {
            (uniform() < chance ? to : staying).push_back(item);
        }
        from = std::move(staying);
    }
    std::vector<bool> marks(count);
    for (const std::size_t item : marked) {
        marks[item] = true;
    }
    return marks;
}

}  // namespace brisk::lammps
