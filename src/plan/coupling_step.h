#pragma once

#include <span>

#include "physics/coupling/piston.h"
#include "physics/coupling/thermostat.h"
#include "plan/coupling.h"

namespace brisk {

/// A bath's target, as a thermal energy.
template <class Real>
Real bath_target(const Bath& bath, Real time) {
    if (bath.targets.empty()) {
        return Real(0.0);
    }
    if (bath.repeats && bath.targets.back().time > 0) {
        const Real period = uniform<Real>(bath.targets.back().time);
        time -= period * floor(time / period);
    }
    Real target = uniform<Real>(bath.targets.front().thermal_energy);
    for (std::size_t next = 1; next < bath.targets.size(); ++next) {
        const Bath::Target& from = bath.targets[next - 1];
        const Bath::Target& to = bath.targets[next];
        const double slope =
            to.time > from.time ? (to.thermal_energy - from.thermal_energy) / (to.time - from.time) : 0;
        const Real on_line =
            uniform<Real>(to.thermal_energy) + uniform<Real>(slope) * min(time - uniform<Real>(to.time), Real(0.0));
        target = select(time >= uniform<Real>(from.time), on_line, target);
    }
    return target;
}

/// The Rescaling that changes nothing.
template <class Real>
Rescaling<Real> no_rescaling(const CouplingPlan& plan) {
    return {.drifts = std::vector<Vec3<Real>>(plan.momentum_removal.group_count + 1),
            .factors = std::vector<Real>(plan.bath_count(), Real(1.0))};
}

/// What the couplings of one step read and write. Those that are due act in the order in which they stand below.
template <class Real>
struct CouplingStep {
    Real time;
    Triangular<Real> edges;
    CouplingSums<Real> sums;
    std::vector<Real> variables;  ///< State::coupling.
    Rescaling<Real> rescaling;    ///< It starts as `no_rescaling`.
};

template <class Real>
void remove_momentum(const CouplingPlan& plan, CouplingStep<Real>& step) {
    for (std::size_t group = 0; group < plan.inverse_group_masses.size(); ++group) {
        const Vec3<Real>& momentum = step.sums.momenta[group];
        Vec3<Real>& drift = step.rescaling.drifts[group];
        for (int axis = 0; axis < 3; ++axis) {
            drift[axis] = uniform<Real>(plan.inverse_group_masses[group][axis]) * momentum[axis];
        }
        step.variables[CouplingPlan::energy_taken] += 0.5 * dot(momentum, drift);
    }
}

// `noise.normal(index)` and `noise.uniform(index)` are random_normal and random_uniform of stream_coupling at the step.
// The barostat has the first indices, and each bath a further run of them.

template <class Real, class Noise>
void apply_thermostat(const CouplingPlan& plan, CouplingStep<Real>& step, const Noise& noise) {
    const Thermostat& thermostat = plan.thermostat;
    for (std::size_t index = 0; index < thermostat.baths.size(); ++index) {
        const Bath& bath = thermostat.baths[index];
        if (!(bath.time_constant > 0 && bath.degrees_of_freedom > 0)) {
            continue;
        }
        const BathState<Real> state{step.sums.twice_kinetic_by_bath[index].trace(), bath_target(bath, step.time),
                                    bath.degrees_of_freedom,
                                    static_cast<double>(thermostat.interval) * plan.time_step / bath.time_constant};
        Real& factor = step.rescaling.factors[index];
        const std::span<Real> memory = std::span(step.variables).subspan(plan.bath_start(index));
        if (thermostat.kind == Thermostat::Kind::nose_hoover) {
            factor = nose_hoover_factor(state, memory.first(thermostat.chain_length));
        } else {
            factor =
                thermostat.kind == Thermostat::Kind::berendsen
                    ? berendsen_factor(state)
                    : stochastic_rescaling_factor(state, noise, static_cast<int>(index + 1) * noise_indices_per_bath);
            memory[0] = factor - 1.0;
        }
        step.variables[CouplingPlan::energy_taken] += 0.5 * (1.0 - square(factor)) * state.twice_kinetic;
    }
}

/// How many of the diagonal components change together.
inline int tied_components(const Barostat& barostat) {
    return barostat.shape == Barostat::Shape::isotropic ? 3 : barostat.shape == Barostat::Shape::anisotropic ? 1 : 2;
}

/// BoxMode::compliance. It is zero where the box does not change.
Components<double> compliances(const Barostat& barostat);

/// The part of the target that works on the volume alone.
double hydrostatic_pressure(const Barostat& barostat);

template <class Real>
Components<Real> target_pressure(const Barostat& barostat, const Components<Real>& pressure, const Real& height) {
    const Components<double> given = components_of(barostat.pressure);
    Components<Real> target;
    for (int k = 0; k < 6; ++k) {
        target[k] = uniform<Real>(given[k]);
    }
    if (barostat.shape == Barostat::Shape::surface_tension) {
        // Berendsen's scheme steers the tension itself; the others sample an ensemble with a normal pressure.
        const Real normal = barostat.kind == Barostat::Kind::berendsen ? pressure[2] : target[2];
        target[0] = normal - target[0] / height;
        target[1] = normal - target[1] / height;
    }
    return target;
}

template <class Real>
Piston<Real> piston_of(const CouplingPlan& plan, std::vector<Real>& variables) {
    return {std::span(variables).subspan(plan.piston_start()), compliances(plan.barostat)};
}

template <class Real>
Components<Real> move_piston(const CouplingPlan& plan, CouplingStep<Real>& step,
                             const std::array<BoxMode<Real>, 6>& modes, const Components<Real>& pressure) {
    const Real& volume = modes[0].volume;
    const Real& thermal_energy = modes[0].thermal_energy;
    Components<Real> forces;
    for (int k = 0; k < 6; ++k) {
        // Without the thermal energy it would sample the logarithm of the volume evenly.
        forces[k] = volume * modes[k].excess_pressure + (k < 3 ? thermal_energy : Real(0.0));
    }
    forces = tie(forces, tied_components(plan.barostat));

    Piston<Real> piston = piston_of(plan, step.variables);
    Real& energy_taken = step.variables[CouplingPlan::energy_taken];
    energy_taken += piston.kinetic_energy();
    piston.brake(forces, thermal_energy, modes[0].elapsed);
    energy_taken -= piston.kinetic_energy();
    Components<Real> strain = piston.push(forces, modes[0].elapsed);
    for (int k = 0; k < 6; ++k) {
        // CouplingPlan::energy has the work against the hydrostatic pressure. This is the rest.
        const Real beyond = k < 3 ? pressure[k] - uniform<Real>(hydrostatic_pressure(plan.barostat)) : pressure[k];
        energy_taken += (volume * beyond - forces[k]) * strain[k];
    }
    return strain;
}

/// The energy that the atoms lose, to first order, for a unit of each strain.
template <class Real>
Components<Real> energy_per_strain(const CouplingPlan& plan, const CouplingStep<Real>& step, Symmetric<Real> virial) {
    if (plan.barostat.kind != Barostat::Kind::berendsen) {
        for (std::size_t bath = 0; bath < plan.bath_count(); ++bath) {
            virial += square(step.rescaling.factors[bath]) * step.sums.twice_kinetic_by_bath[bath];
        }
    }
    return components_of(virial);
}

template <class Real, class Noise>
void apply_barostat(const CouplingPlan& plan, CouplingStep<Real>& step, const Noise& noise) {
    const Barostat& barostat = plan.barostat;
    const Real volume = step.edges.xx * step.edges.yy * step.edges.zz;
    const Real constant = uniform<Real>(plan.constant_virial_times_volume) / volume;
    const Symmetric<Real> virial = step.sums.virial + Symmetric<Real>{constant, constant, constant};
    const Components<Real> pressure = components_of((1.0 / volume) * (step.sums.twice_kinetic + virial));
    const Components<Real> target = target_pressure(barostat, pressure, step.edges.zz);
    const std::vector<Bath>& baths = plan.thermostat.baths;
    const Real thermal_energy = baths.empty() ? Real(0.0) : bath_target(baths.front(), step.time);
    const Components<double> compliance = compliances(barostat);
    std::array<BoxMode<Real>, 6> modes;
    for (int k = 0; k < 6; ++k) {
        modes[k] = {pressure[k] - target[k], volume, thermal_energy, compliance[k],
                    static_cast<double>(barostat.interval) * plan.time_step / barostat.time_constant};
    }

    const bool has_piston = barostat.kind == Barostat::Kind::parrinello_rahman;
    Components<Real> strain = has_piston ? move_piston(plan, step, modes, pressure) : Components<Real>{};
    for (int k = 0; k < 6; ++k) {
        if (!has_piston && compliance[k] > 0) {
            strain[k] = barostat.kind == Barostat::Kind::berendsen ? berendsen_strain(modes[k])
                                                                   : stochastic_strain(modes[k], noise.normal(k));
        }
    }
    strain = tie(strain, tied_components(barostat));
    if (!has_piston) {
        const Components<Real> energy = energy_per_strain(plan, step, virial);
        for (int k = 0; k < 6; ++k) {
            step.variables[CouplingPlan::energy_taken] += energy[k] * strain[k];
        }
    }
    step.rescaling.position_strain = {
        exp(strain[0]) - 1.0, exp(strain[1]) - 1.0, exp(strain[2]) - 1.0, strain[3], strain[4], strain[5]};
    if (barostat.kind != Barostat::Kind::berendsen) {
        step.rescaling.velocity_strain = inverse_strain(step.rescaling.position_strain);
    }
}

}  // namespace brisk
