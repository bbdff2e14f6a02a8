#include "frontend/bench/mdbench/model.h"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "frontend/bench/mdbench/input_file.h"
#include "frontend/bench/memory.h"
#include "frontend/lammps/pair/eam_file.h"
#include "frontend/lammps/state/random.h"
#include "model/pair_layer_builder.h"
#include "model/tables.h"

namespace brisk::bench {
namespace {

struct Defaults {
    std::string_view units;
    double density, temperature, time_step;
};

constexpr Defaults lennard_jones_defaults{"lj", 0.8442, 1.44, 0.005};
constexpr Defaults copper_defaults{"metal", 0.07041125, 600, 0.001};
constexpr double usual_cutoff = 2.5;
constexpr double bytes_per_atom = 400;

/// Returns the element's mass.
double add_embedding(const MdBenchSettings& settings, const lammps::Units& units, ForceField& force_field) {
    if (settings.eam_file.empty()) {
        throw Error("the eam force field needs a potential file: name it with -e or eam_file");
    }
    lammps::PotentialFile file(settings.eam_file, units);
    const lammps::Funcfl element = lammps::read_funcfl(file);
    const lammps::EamTables tables = lammps::combine({&element});
    if (settings.cutoff && std::abs(*settings.cutoff / tables.cutoff - 1) > 1e-6) {
        throw Error(fmt::format("the cut-off of eam is that of its file, {}, and cannot be set to {}", tables.cutoff,
                                *settings.cutoff));
    }
    const auto table = [&](const std::vector<double>& samples) {
        return PairColumn{{append_samples(force_field.spline_pieces, samples)}};
    };
    const PairColumn density = table(tables.elements[0].densities[0]);
    force_field.embedding_layers.push_back(
        {.cutoff = {{tables.cutoff}},
         .radial_grid = grid_of_samples(tables.r_phi[0].size(), tables.radial_spacing),
         .density_at_i = density,
         .density_at_j = density,
         .r_phi = table(tables.r_phi[0]),
         .density_grid = grid_of_samples(tables.elements[0].embedding.size(), tables.density_spacing),
         .embedding = table(tables.elements[0].embedding)});
    return element.tables.elements[0].mass;
}

/// Every sixth draw of a generator that the site seeds.
Vec3d drawn_velocity(std::int32_t seed) {
    lammps::ParkMiller generator(seed);
    Vec3d velocity;
    for (int draw = 0; draw < 18; ++draw) {
        velocity[draw / 6] = generator.uniform();
    }
    return velocity;
}

gromacs::Configuration crystal(const Vec3i& cells, double density) {
    const double atoms = 4.0 * cells.x * cells.y * cells.z;
    if (2 * atoms >= lammps::ParkMiller::modulus) {
        throw Error(fmt::format("{:.0f} atoms are more than the generator of velocities has seeds for", atoms));
    }
    require_memory(atoms, bytes_per_atom);
    const double edge = std::cbrt(4 / density);
    gromacs::Configuration start{.box = {.lengths = edge * vec3_cast<double>(cells)}};
    for (int k = 0; k < 2 * cells.z; ++k) {
        for (int j = 0; j < 2 * cells.y; ++j) {
            for (int i = (j + k) % 2; i < 2 * cells.x; i += 2) {
                start.positions.push_back(edge / 2 * vec3_cast<double>(Vec3i{i, j, k}));
                start.velocities.push_back(drawn_velocity((k * 2 * cells.y + j) * 2 * cells.x + i + 1));
            }
        }
    }
    return start;
}

void set_temperature(MdBenchModel& model, double temperature) {
    std::vector<Vec3d>& velocities = model.state.velocities;
    const Vec3d mean =
        1 / static_cast<double>(velocities.size()) * std::accumulate(velocities.begin(), velocities.end(), Vec3d{});
    double squares = 0;
    for (Vec3d& velocity : velocities) {
        squares += squared_length(velocity -= mean);
    }
    const double factor = std::sqrt(temperature / model.temperature(model.system.masses[0] * squares));
    for (Vec3d& velocity : velocities) {
        velocity = factor * velocity;
    }
}

}  // namespace

MdBenchModel make_model(const MdBenchSettings& settings) {
    const Defaults& defaults = settings.is_eam ? copper_defaults : lennard_jones_defaults;
    MdBenchModel model;
    model.units = *std::ranges::find(lammps::unit_styles, defaults.units, &lammps::Units::name);
    model.protocol = {.steps = settings.steps,
                      .time_step = settings.time_step.value_or(defaults.time_step),
                      .integrators = {VelocityVerlet{}}};

    System& system = model.system;
    double mass = 1;
    if (settings.is_eam) {
        mass = add_embedding(settings, model.units, system.force_field);
    } else if (settings.eam_file.empty()) {
        system.force_field.pair_layers = {
            uniform_layer(LennardJones{}, flatten(LennardJones::prepare(settings.epsilon, settings.sigma)),
                          {settings.cutoff.value_or(usual_cutoff)})};
    } else {
        throw Error(fmt::format("\"{}\" would not be used; choose its force field with -f eam", settings.eam_file));
    }

    const bool is_generated = settings.input_file.empty();
    gromacs::Configuration start = is_generated ? crystal(settings.cells, settings.density.value_or(defaults.density))
                                                : read_atoms(settings.input_file);
    start.box.periodic = settings.periodic;
    const std::size_t count = start.positions.size();
    model.state = {0, start.box, std::move(start.positions), std::vector<Vec3i>(count), std::move(start.velocities)};
    system.ids.resize(count);
    std::iota(system.ids.begin(), system.ids.end(), 1);
    system.types.assign(count, 0);
    system.masses.assign(count, settings.mass.value_or(mass) * model.units.mass_to_model);
    system.groups.assign(count, all_atoms);
    if (is_generated) {
        set_temperature(model, settings.temperature.value_or(defaults.temperature));
    }
    return model;
}

}  // namespace brisk::bench
