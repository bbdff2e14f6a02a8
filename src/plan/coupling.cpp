#include "plan/coupling.h"

#include <fmt/core.h>

#include <cmath>

#include "base/error.h"
#include "physics/random/philox.h"
#include "plan/coupling_step.h"

namespace brisk {
namespace {

struct CouplingNoise {
    std::uint64_t seed;
    std::int64_t step;

    double normal(int index) const { return random_normal(seed, stream_coupling, step, index); }
    double uniform(int index) const { return random_uniform(seed, stream_coupling, step, index); }
};

std::vector<Vec3d> find_inverse_group_masses(const System& system, const Protocol& protocol) {
    const MomentumRemoval& removal = protocol.momentum_removal;
    if (removal.group_count == 0) {
        return {};
    }
    std::vector<Vec3d> masses(removal.group_count + 1);
    for (std::size_t atom = 0; atom < system.atom_count(); ++atom) {
        masses[momentum_group_of(protocol, atom)] += system.masses[atom] * mobility_of(system, protocol, atom);
    }
    masses.pop_back();
    for (Vec3d& mass : masses) {
        for (int axis = 0; axis < 3; ++axis) {
            mass[axis] = removal.axes[axis] && mass[axis] > 0 ? 1 / mass[axis] : 0;
        }
    }
    return masses;
}

}  // namespace

Components<double> compliances(const Barostat& barostat) {
    Components<double> result = tie(components_of((1.0 / 3) * barostat.compressibility), tied_components(barostat));
    for (int shear = 3; shear < 6; ++shear) {
        // One tilt stands for two elements of the symmetric strain.
        result[shear] *= barostat.shape == Barostat::Shape::anisotropic ? 2 : 0;
    }
    if (barostat.shape == Barostat::Shape::surface_tension && barostat.kind == Barostat::Kind::berendsen) {
        // Area and height each take a whole compressibility.
        result = {1.5 * result[0], 1.5 * result[1], 3 * result[2]};
    }
    return result;
}

double hydrostatic_pressure(const Barostat& barostat) {
    return barostat.shape == Barostat::Shape::surface_tension ? barostat.pressure.zz : barostat.pressure.trace() / 3;
}

CouplingPlan::CouplingPlan(const System& system, const StepPlan& plan)
    : constant_virial_times_volume(plan.constant_virial_times_volume),
      time_step(plan.protocol.time_step),
      time_at_step_zero(plan.protocol.time_at_step_zero),
      seed(plan.protocol.seed) {
    const Protocol& protocol = plan.protocol;
    thermostat = {protocol.thermostat.kind, protocol.thermostat.interval, protocol.thermostat.chain_length,
                  protocol.thermostat.baths};
    barostat = protocol.barostat;
    momentum_removal = {.interval = protocol.momentum_removal.interval,
                        .group_count = protocol.momentum_removal.group_count,
                        .axes = protocol.momentum_removal.axes};
    inverse_group_masses = find_inverse_group_masses(system, protocol);
}

DueCouplings CouplingPlan::in_use() const {
    return {.momentum_removal = momentum_removal.group_count > 0,
            .thermostat = thermostat.kind != Thermostat::Kind::none && thermostat.kind != Thermostat::Kind::langevin,
            .barostat = barostat.kind != Barostat::Kind::none};
}

DueCouplings CouplingPlan::due_at(std::int64_t step) const {
    const DueCouplings used = in_use();
    return {.momentum_removal = used.momentum_removal && step % momentum_removal.interval == 0,
            .thermostat = used.thermostat && step % thermostat.interval == 0,
            .barostat = used.barostat && step % barostat.interval == 0};
}

double CouplingPlan::damping(std::size_t bath) const {
    const double time_constant = thermostat.baths.empty() ? 0 : thermostat.baths[bath].time_constant;
    return time_constant > 0 ? -std::expm1(-time_step / time_constant) : 0;
}

std::size_t CouplingPlan::bath_start(std::size_t bath) const {
    const std::size_t per_bath = thermostat.kind == Thermostat::Kind::nose_hoover ? thermostat.chain_length : 1;
    return 1 + (in_use().thermostat ? bath * per_bath : 0);
}

std::size_t CouplingPlan::variable_count() const {
    const bool has_piston = barostat.kind == Barostat::Kind::parrinello_rahman;
    return in_use().any() ? piston_start() + (has_piston ? Piston<double>::variable_count : 0) : 0;
}

std::vector<double> CouplingPlan::variables_of(const State& state) const {
    if (state.coupling.size() == variable_count()) {
        return state.coupling;
    }
    if (variable_count() == 0) {
        return {};
    }
    if (!state.coupling.empty()) {
        throw Error(fmt::format("the state has {} thermostat and barostat variables, but this run needs {}",
                                state.coupling.size(), variable_count()));
    }
    std::vector<double> variables(variable_count());
    if (barostat.kind == Barostat::Kind::parrinello_rahman) {
        piston_of(*this, variables).set_masses(state.box.lengths, tied_components(barostat));
    }
    return variables;
}

double CouplingPlan::energy(const State& state) const {
    std::vector<double> variables = variables_of(state);
    double sum = variables.empty() ? 0 : variables[energy_taken];
    if (barostat.kind == Barostat::Kind::parrinello_rahman) {
        sum += piston_of(*this, variables).kinetic_energy() + hydrostatic_pressure(barostat) * state.box.volume();
    }
    return sum;
}

CouplingSums<double> CouplingPlan::empty_sums() const {
    return {.twice_kinetic_by_bath = std::vector<Tensor>(bath_count()),
            .momenta = std::vector<Vec3d>(momentum_removal.group_count + 1)};
}

Rescaling<double> CouplingPlan::act(std::int64_t step, const Box& box, const CouplingSums<double>& sums,
                                    std::vector<double>& variables) const {
    CouplingStep<double> work{time_of(step), edges_of(box), sums, std::move(variables), no_rescaling<double>(*this)};
    const DueCouplings due = due_at(step);
    const CouplingNoise noise{seed, step};
    if (due.momentum_removal) {
        remove_momentum(*this, work);
    }
    if (due.thermostat) {
        apply_thermostat(*this, work, noise);
    }
    if (due.barostat) {
        apply_barostat(*this, work, noise);
    }
    variables = std::move(work.variables);
    return std::move(work.rescaling);
}

Vec3d mobility_of(const System& system, const Protocol& protocol, std::size_t atom) {
    Vec3d mobility;
    for (int axis = 0; axis < 3; ++axis) {
        mobility[axis] = system.masses[atom] > 0 && (system.groups[atom] & protocol.frozen[axis]) == 0 ? 1 : 0;
    }
    return mobility;
}

}  // namespace brisk
