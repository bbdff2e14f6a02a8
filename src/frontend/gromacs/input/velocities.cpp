#include "frontend/gromacs/input/velocities.h"

#include <array>
#include <bit>
#include <cmath>
#include <numbers>

#include "frontend/gromacs/units.h"

namespace brisk::gromacs {
namespace {

using Block = std::array<std::uint64_t, 2>;

/// Threefry-2x64-20, of Salmon, Moraes, Dror and Shaw (2011).
Block threefry(const Block& key, const Block& counter) {
    constexpr int rotations[] = {16, 42, 12, 31, 16, 32, 24, 21};
    const std::uint64_t schedule[] = {key[0], key[1], key[0] ^ key[1] ^ 0x1bd11bdaa9fc1a22};
    Block x{counter[0] + key[0], counter[1] + key[1]};
#pragma GCC unroll 20
    for (unsigned round = 1; round <= 20; ++round) {
        x[0] += x[1];
        x[1] = std::rotl(x[1], rotations[(round - 1) % 8]) ^ x[0];
        if (round % 4 == 0) {
            x[0] += schedule[round / 4 % 3];
            x[1] += schedule[(round / 4 + 1) % 3] + round / 4;
        }
    }
    return x;
}

/// Normal numbers, each one of 2^14 equally likely quantiles.
class NormalStream {
public:
    explicit NormalStream(std::int64_t seed) : key_{static_cast<std::uint64_t>(seed), velocity_stream} {
        constexpr std::size_t half = table_size / 2;
        double x = 0, sum_of_squares = 0;
        for (std::size_t index = 0; index < half; ++index) {
            // The outermost value stands for the whole tail, and makes the variance one.
            x = index + 1 < half ? quantile((static_cast<double>(index) + 0.5) / half, x)
                                 : std::sqrt(half - sum_of_squares);
            sum_of_squares += x * x;
            table_[half + index] = x;
            table_[half - 1 - index] = -x;
        }
    }

    /// A word of random bits serves four numbers, and is keyed by the atom that needs the first of them.
    double next(std::uint64_t atom) {
        constexpr std::uint64_t per_word = 64 / table_bits;
        bits_ = drawn_ % per_word == 0 ? threefry(key_, {atom, 0})[0] : bits_ >> table_bits;
        ++drawn_;
        return table_[bits_ % table_size];
    }

private:
    static constexpr std::size_t table_bits = 14, table_size = std::size_t{1} << table_bits;
    static constexpr std::uint64_t velocity_stream = (std::uint64_t{63} << 57) + 0x1000;

    /// The x for which |X| < x has this probability, by Newton's method from a smaller one.
    static double quantile(double probability, double x) {
        for (double step = 1; step > 1e-10; x += step) {
            step = (probability - std::erf(x / std::numbers::sqrt2)) * std::exp(x * x / 2) *
                   std::sqrt(std::numbers::pi / 2);
        }
        return x;
    }

    Block key_;
    std::uint64_t drawn_ = 0, bits_ = 0;
    std::vector<double> table_ = std::vector<double>(table_size);
};

}  // namespace

std::vector<Vec3d> draw_velocities(const Topology& topology, double temperature, std::int64_t seed) {
    NormalStream normal(seed);
    std::vector<Vec3d> velocities(topology.atom_count());
    double squares = 0, components = 0, total_mass = 0;
    Vec3d momentum;
    const auto for_each_massive_atom = [&](const auto& visit) {
        topology.for_each_molecule([&](const MoleculeType& molecule, std::size_t first) {
            for (std::size_t index = 0; index < molecule.atoms.size(); ++index) {
                if (molecule.atoms[index].mass > 0) {
                    visit(first + index, molecule.atoms[index].mass);
                }
            }
        });
    };
    for_each_massive_atom([&](std::size_t atom, double mass) {
        const Vec3d drawn{normal.next(atom), normal.next(atom), normal.next(atom)};
        velocities[atom] = (1 / std::sqrt(mass)) * drawn;
        squares += squared_length(drawn);
        components += 3;
        momentum += mass * velocities[atom];
        total_mass += mass;
    });
    const double scale = std::sqrt(boltzmann * temperature * components / squares);
    const Vec3d drift = (1 / total_mass) * momentum;
    for_each_massive_atom([&](std::size_t atom, double) { velocities[atom] = scale * (velocities[atom] - drift); });
    return velocities;
}

}  // namespace brisk::gromacs
