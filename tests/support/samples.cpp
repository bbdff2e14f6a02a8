#include "support/samples.h"

#include <algorithm>

#include "model/pair_layer_builder.h"

namespace brisk::test {

Box cubic_box(double edge) { return {.lengths = {edge, edge, edge}}; }

Sample make_sample(const Box& box, std::vector<Vec3d> positions) {
    const std::size_t count = positions.size();
    Sample sample{.state = {.box = box, .positions = std::move(positions)}};
    sample.state.images.resize(count);
    sample.state.velocities.resize(count);
    System& system = sample.system;
    for (std::size_t atom = 0; atom < count; ++atom) {
        system.ids.push_back(static_cast<std::int64_t>(atom) + 1);
    }
    system.types.resize(count);
    system.masses.assign(count, 1);
    system.groups.assign(count, all_atoms);
    system.force_field.pair_layers = {
        uniform_layer(LennardJones{}, flatten(LennardJones::prepare(1, 1)), {fluid_cutoff}, ShiftedForce{})};
    return sample;
}

Sample fcc_crystal(const Vec3i& cells, double density) {
    const double edge = std::cbrt(4 / density);
    std::vector<Vec3d> positions;
    for (int z = 0; z < 2 * cells.z; ++z) {
        for (int y = 0; y < 2 * cells.y; ++y) {
            for (int x = (y + z) % 2; x < 2 * cells.x; x += 2) {
                positions.push_back(edge / 2 * vec3_cast<double>(Vec3i{x, y, z}));
            }
        }
    }
    return make_sample({.lengths = edge * vec3_cast<double>(cells)}, std::move(positions));
}

Sample warm_fluid(const Vec3i& cells, std::uint64_t seed, double density) {
    Sample sample = fcc_crystal(cells, density);
    jiggle(sample, 0.1, seed);
    heat(sample, 1, seed + 1);
    return sample;
}

std::vector<Vec3d> droplet(const Vec3d& centre, double radius) {
    const int cells = 2 * static_cast<int>(std::ceil(radius));
    const State crystal = fcc_crystal({cells, cells, cells}).state;
    std::vector<Vec3d> positions;
    for (const Vec3d& site : crystal.positions) {
        if (const Vec3d offset = site - 0.5 * crystal.box.lengths; squared_length(offset) < square(radius)) {
            positions.push_back(centre + offset);
        }
    }
    return positions;
}

std::vector<Vec3d> scatter(const Box& box, std::size_t count, double spacing, std::uint64_t seed) {
    Random random(seed);
    std::vector<Vec3d> positions;
    while (positions.size() < count) {
        const Vec3d candidate = box.from_fractional(random.in_cube(0.5) + Vec3d{0.5, 0.5, 0.5});
        if (std::ranges::all_of(positions, [&](const Vec3d& other) {
                return squared_length(box.nearest_image(candidate - other)) >= square(spacing);
            })) {
            positions.push_back(candidate);
        }
    }
    return positions;
}

void jiggle(Sample& sample, double amplitude, std::uint64_t seed) {
    Random random(seed);
    for (Vec3d& position : sample.state.positions) {
        position += random.in_cube(amplitude);
    }
}

void heat(Sample& sample, double temperature, std::uint64_t seed) {
    Random random(seed);
    for (std::size_t atom = 0; atom < sample.system.atom_count(); ++atom) {
        sample.state.velocities[atom] = random.in_cube(std::sqrt(3 * temperature / sample.system.masses[atom]));
    }
}

void tilt(Sample& sample, double xy, double xz, double yz) {
    Box& box = sample.state.box;
    const Box upright = box;
    box.xy = xy;
    box.xz = xz;
    box.yz = yz;
    for (Vec3d& position : sample.state.positions) {
        position = box.from_fractional(upright.to_fractional(position));
    }
}

void diversify(Sample& sample, int type_count, std::uint64_t seed) {
    Random random(seed);
    System& system = sample.system;
    system.force_field.type_count = type_count;
    system.force_field.coulomb_constant = 1.7;
    system.charges.resize(system.atom_count());
    for (std::size_t atom = 0; atom < system.atom_count(); ++atom) {
        system.types[atom] = static_cast<std::int32_t>(random.between(0, type_count));
        system.masses[atom] = 1 + system.types[atom] % 3;
        system.charges[atom] = random.between(-1, 1);
    }
}

void link_chains(Sample& sample, int chain_length) {
    const auto count = static_cast<std::int32_t>(sample.system.atom_count());
    SpecialPairs& pairs = sample.system.special_pairs = {.starts = {0}};
    for (std::int32_t atom = 0; atom < count; ++atom) {
        for (std::int32_t other = std::max(atom - 3, 0); other < std::min(atom + 4, count); ++other) {
            if (other != atom && other / chain_length == atom / chain_length) {
                pairs.partners.push_back({other, std::abs(other - atom)});
            }
        }
        pairs.starts.push_back(pairs.partners.size());
    }
}

Protocol constant_energy(std::int64_t steps, double time_step) {
    return {.steps = steps, .time_step = time_step, .integrators = {VelocityVerlet{}}};
}

}  // namespace brisk::test
