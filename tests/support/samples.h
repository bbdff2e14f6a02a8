#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "model/protocol.h"
#include "model/state.h"
#include "model/system.h"

namespace brisk::test {

/// The same numbers with every standard library.
class Random {
public:
    explicit Random(std::uint64_t seed) : engine_(seed) {}

    double between(double low, double high) {
        return low + (high - low) * static_cast<double>(engine_() >> 11) * 0x1p-53;
    }
    Vec3d in_cube(double half_edge) {
        return {between(-half_edge, half_edge), between(-half_edge, half_edge), between(-half_edge, half_edge)};
    }

private:
    std::mt19937_64 engine_;
};

/// A system and its state, in Lennard-Jones units.
struct Sample {
    System system;
    State state;
};

constexpr double fluid_cutoff = 2.5;
constexpr double fluid_density = 0.8442;

Box cubic_box(double edge);

/// Atoms of one type and unit mass, at rest, with the Lennard-Jones force shifted to zero at fluid_cutoff. Rounding at
/// the cut-off therefore cannot show in a comparison.
Sample make_sample(const Box& box, std::vector<Vec3d> positions);

/// A face-centred crystal that fills its periodic box.
Sample fcc_crystal(const Vec3i& cells, double density = fluid_density);

/// The same, disordered and at a temperature of about one.
Sample warm_fluid(const Vec3i& cells, std::uint64_t seed = 1, double density = fluid_density);

/// The sites of a face-centred crystal within `radius` of `centre`.
std::vector<Vec3d> droplet(const Vec3d& centre, double radius);

/// Random points, none closer than `spacing` to another.
std::vector<Vec3d> scatter(const Box& box, std::size_t count, double spacing, std::uint64_t seed);

void jiggle(Sample& sample, double amplitude, std::uint64_t seed);
void heat(Sample& sample, double temperature, std::uint64_t seed);

/// Shears the box and the atoms with it.
void tilt(Sample& sample, double xy, double xz, double yz);

/// Gives the atoms random types, a mass for each type, and charges of both signs.
void diversify(Sample& sample, int type_count, std::uint64_t seed);

/// Links consecutive atoms into chains, whose members up to three bonds apart are special pairs.
void link_chains(Sample& sample, int chain_length);

Protocol constant_energy(std::int64_t steps, double time_step = 0.005);

}  // namespace brisk::test
