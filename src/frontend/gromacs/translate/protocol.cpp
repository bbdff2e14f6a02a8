#include <algorithm>
#include <limits>

#include "frontend/gromacs/translate/parts.h"
#include "frontend/gromacs/units.h"

namespace brisk::gromacs {
namespace {

Bath bath_of(const TemperatureGroup& group, const Parameters& parameters) {
    Bath bath{.degrees_of_freedom = group.degrees_of_freedom,
              .time_constant = group.tau_t,
              .repeats = group.annealing == Annealing::periodic};
    if (group.tau_t == 0 && parameters.tcoupl == Thermostat::v_rescale) {
        bath.time_constant = 1e-6 * parameters.dt;  // Zero asks for a fresh kinetic energy each time.
    }
    if (group.annealing == Annealing::no) {
        bath.targets.push_back({0, boltzmann * group.ref_t});
    }
    for (std::size_t point = 0; group.annealing != Annealing::no && point < group.annealing_time.size(); ++point) {
        bath.targets.push_back({group.annealing_time[point], boltzmann * group.annealing_temp[point]});
    }
    return bath;
}

brisk::Thermostat thermostat_of(const RunInput& input) {
    using Kind = brisk::Thermostat::Kind;
    const Parameters& parameters = input.parameters;
    brisk::Thermostat thermostat{.kind = parameters.integrator == Integrator::sd        ? Kind::langevin
                                         : parameters.tcoupl == Thermostat::berendsen   ? Kind::berendsen
                                         : parameters.tcoupl == Thermostat::v_rescale   ? Kind::stochastic_rescaling
                                         : parameters.tcoupl == Thermostat::nose_hoover ? Kind::nose_hoover
                                                                                        : Kind::none,
                                 .interval = std::max(parameters.nsttcouple, 1),
                                 .chain_length = std::max(parameters.nh_chain_length, 1),
                                 .bath_of_atom = input.groups.temperature.of_atom};
    for (const TemperatureGroup& group : parameters.temperature_groups) {
        thermostat.baths.push_back(bath_of(group, parameters));
    }
    return thermostat;
}

Tensor tensor_of(const Matrix& m) { return {m[0].x, m[1].y, m[2].z, m[0].y, m[0].z, m[1].z}; }

brisk::Barostat barostat_of(const Parameters& parameters) {
    using Kind = brisk::Barostat::Kind;
    using Shape = brisk::Barostat::Shape;
    if (parameters.pcoupl == Barostat::no || is_minimiser(parameters.integrator)) {
        return {};
    }
    return {.kind = parameters.pcoupl == Barostat::berendsen   ? Kind::berendsen
                    : parameters.pcoupl == Barostat::c_rescale ? Kind::stochastic_rescaling
                                                               : Kind::parrinello_rahman,
            .shape = parameters.pcoupltype == PressureCoupling::isotropic       ? Shape::isotropic
                     : parameters.pcoupltype == PressureCoupling::semiisotropic ? Shape::semi_isotropic
                     : parameters.pcoupltype == PressureCoupling::anisotropic   ? Shape::anisotropic
                                                                                : Shape::surface_tension,
            .interval = std::max(parameters.nstpcouple, 1),
            .time_constant = parameters.tau_p,
            .pressure = bar * tensor_of(parameters.ref_p),
            .compressibility = (1 / bar) * tensor_of(parameters.compressibility)};
}

MomentumRemoval momentum_removal_of(const RunInput& input) {
    if (input.parameters.comm_mode == CommMode::none || is_minimiser(input.parameters.integrator)) {
        return {};
    }
    return {.interval = input.parameters.nstcomm,
            .group_count = static_cast<int>(input.groups.centre_of_mass.names.size()),
            .group_of_atom = input.groups.centre_of_mass.of_atom};
}

/// The highest target of a coupled bath, or the starting value of another.
double hottest_thermal_energy(const brisk::Thermostat& thermostat, const Model& model) {
    std::vector<double> twice_kinetic(thermostat.baths.size());
    for (std::size_t atom = 0; atom < model.system.atom_count(); ++atom) {
        twice_kinetic[thermostat.bath_of_atom.empty() ? 0 : thermostat.bath_of_atom[atom]] +=
            model.system.masses[atom] * squared_length(model.state.velocities[atom]);
    }
    double hottest = 0;
    for (std::size_t index = 0; index < thermostat.baths.size(); ++index) {
        const Bath& bath = thermostat.baths[index];
        if (thermostat.kind != brisk::Thermostat::Kind::none && bath.time_constant > 0) {
            hottest =
                std::max(hottest, std::ranges::max(bath.targets, {}, &Bath::Target::thermal_energy).thermal_energy);
        } else if (bath.degrees_of_freedom > 0) {
            hottest = std::max(hottest, twice_kinetic[index] / bath.degrees_of_freedom);
        }
    }
    return hottest;
}

std::optional<ListTolerance> list_tolerance_of(const Parameters& parameters, double thermal_energy) {
    if (parameters.verlet_buffer_tolerance <= 0 || is_minimiser(parameters.integrator) || thermal_energy <= 0) {
        return std::nullopt;
    }
    const double pressure = parameters.verlet_buffer_pressure_tolerance;
    return ListTolerance{parameters.verlet_buffer_tolerance,
                         pressure > 0 ? bar * pressure : std::numeric_limits<double>::infinity(), thermal_energy};
}

}  // namespace

std::int64_t step_count(const Parameters& parameters) {
    constexpr std::int64_t endless = std::int64_t{1} << 60;  // It leaves room to add to it.
    return parameters.nsteps < 0 ? endless : std::min(parameters.nsteps, endless);
}

Protocol make_protocol(const RunInput& input, const Model& model) {
    const Parameters& parameters = input.parameters;
    const bool is_minimised = is_minimiser(parameters.integrator);  // Its files show steps as times.
    Protocol protocol{.steps = step_count(parameters),
                      .time_step = is_minimised ? 1 : parameters.dt,
                      .integrators = {VelocityVerlet{}},
                      .leapfrog = parameters.integrator == Integrator::md || parameters.integrator == Integrator::sd,
                      .time_at_step_zero = is_minimised ? 0 : parameters.tinit,
                      .seed = static_cast<std::uint64_t>(parameters.ld_seed),
                      .thermostat = thermostat_of(input),
                      .barostat = barostat_of(parameters),
                      .momentum_removal = momentum_removal_of(input)};
    for (const std::array<bool, 3>& is_frozen : parameters.freezedim) {
        for (int axis = 0; axis < 3; ++axis) {
            protocol.frozen[axis] |= is_frozen[axis] ? frozen_group(axis) : 0;
        }
    }
    protocol.list_tolerance = list_tolerance_of(parameters, hottest_thermal_energy(protocol.thermostat, model));
    return protocol;
}

}  // namespace brisk::gromacs
