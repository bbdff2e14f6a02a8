#include "plan/start_up.h"

#include <fmt/core.h>

#include "base/error.h"
#include "physics/random/philox.h"
#include "plan/constraint_solver.h"
#include "plan/coupling.h"

namespace brisk {
namespace {

void require_solved(const System& system, const ConstraintOutcome& outcome, const char* cause) {
    if (outcome.failed_atom) {
        throw Error(fmt::format("the constraints on atom {} cannot be met at the start: {}",
                                system.ids[*outcome.failed_atom], cause));
    }
}

void hold_frozen_axes(const System& system, const Protocol& protocol, State& state) {
    for (std::size_t atom = 0; atom < system.atom_count(); ++atom) {
        const Vec3d mobility = mobility_of(system, protocol, atom);
        for (int axis = 0; axis < 3; ++axis) {
            state.velocities[atom][axis] *= mobility[axis];
        }
    }
}

/// Leapfrog velocities lead from a state that met the constraints one step earlier.
ConstraintOutcome constrain_last_step(const ConstraintPlan& plan, double time_step, State& state) {
    const auto unconstrained = [&](std::size_t atom) {
        return state.positions[atom] - time_step * state.velocities[atom];
    };
    std::vector<Vec3d> earlier(state.positions.size());
    for (std::size_t atom = 0; atom < earlier.size(); ++atom) {
        earlier[atom] = unconstrained(atom);
    }
    const ConstraintOutcome outcome = constrain_positions(plan, state.box, state.positions, earlier);
    for (std::size_t atom = 0; atom < earlier.size(); ++atom) {
        state.velocities[atom] -= (1 / time_step) * (earlier[atom] - unconstrained(atom));
    }
    return outcome;
}

}  // namespace

void draw_velocities(const System& system, double thermal_energy, std::uint64_t seed, State& state) {
    state.velocities.assign(system.atom_count(), {});
    double degrees_of_freedom = -3;
    for (std::size_t atom = 0; atom < system.atom_count(); ++atom) {
        if (system.masses[atom] > 0) {
            const RandomNormals normals = random_normals(seed, stream_velocities, 0, atom);
            state.velocities[atom] =
                rsqrt(system.masses[atom]) * Vec3d{normals.value[0], normals.value[1], normals.value[2]};
            degrees_of_freedom += 3;
        }
    }
    stop_drift(system, {.momentum_removal = {.group_count = 1}}, state);
    double twice_kinetic = 0;
    for (std::size_t atom = 0; atom < system.atom_count(); ++atom) {
        twice_kinetic += system.masses[atom] * squared_length(state.velocities[atom]);
    }
    const double factor = degrees_of_freedom > 0 ? sqrt(degrees_of_freedom * thermal_energy / twice_kinetic) : 0;
    for (Vec3d& velocity : state.velocities) {
        velocity = factor * velocity;
    }
}

void constrain_start(const System& system, const Protocol& protocol, State& state) {
    hold_frozen_axes(system, protocol, state);
    if (system.constraints.empty()) {
        return;
    }
    const ConstraintPlan plan = plan_constraints(system, inverse_masses_of(system, protocol));
    require_solved(system, constrain_positions(plan, state.box, std::vector(state.positions), state.positions),
                   "the positions are too far from them");
    require_solved(system,
                   protocol.leapfrog && protocol.time_step > 0
                       ? constrain_last_step(plan, protocol.time_step, state)
                       : constrain_velocities(plan, state.box, state.positions, state.velocities),
                   "the velocities are too high");
    hold_frozen_axes(system, protocol, state);
}

void stop_drift(const System& system, const Protocol& protocol, State& state) {
    if (protocol.momentum_removal.group_count == 0) {
        return;
    }
    const CouplingPlan plan(system,
                            {.protocol = {.frozen = protocol.frozen, .momentum_removal = protocol.momentum_removal}});
    CouplingSums<double> sums = plan.empty_sums();
    for (std::size_t atom = 0; atom < system.atom_count(); ++atom) {
        sums.momenta[momentum_group_of(protocol, atom)] += system.masses[atom] * state.velocities[atom];
    }
    std::vector<double> variables(plan.variable_count());
    const Rescaling<double> rescaling = plan.act(0, state.box, sums, variables);
    for (std::size_t atom = 0; atom < system.atom_count(); ++atom) {
        state.velocities[atom] =
            rescaled_velocity(state.velocities[atom], rescaling.drifts[momentum_group_of(protocol, atom)], 1.0, {},
                              mobility_of(system, protocol, atom));
    }
}

}  // namespace brisk
