#include "backend/reference/stepper.h"

#include <numeric>

#include "physics/random/philox.h"
#include "plan/constraint_solver.h"
#include "plan/coupling_step.h"

namespace brisk::reference {

Stepper::Stepper(const System& system, const StepPlan& plan)
    : system_(system),
      plan_(plan),
      inverse_masses_(inverse_masses_of(system, plan.protocol)),
      constraints_(plan.before_forces.empty() ? ConstraintPlan{} : plan_constraints(system, inverse_masses_)),
      couplings_(system, plan) {}

void Stepper::finish_step(State& state, const Forces& forces) const {
    take_stages(plan_.after_forces, forces, state.step, state);
}

Totals Stepper::totals(const State& state, const Forces& forces) const {
    Totals sums = forces.sums;
    sums.virial = std::accumulate(forces.virial.begin(), forces.virial.end(), sums.virial);
    std::vector<Tensor> by_bath = measure(state).twice_kinetic_by_bath;
    if (plan_.protocol.leapfrog || !system_.constraints.empty()) {
        State trial = state;
        sums.virial += take_stages(plan_.before_forces, forces, state.step + 1, trial);
        const std::vector<Tensor> later = plan_.protocol.leapfrog ? measure(trial).twice_kinetic_by_bath : by_bath;
        for (std::size_t bath = 0; bath < by_bath.size(); ++bath) {
            by_bath[bath] = 0.5 * (by_bath[bath] + later[bath]);
        }
    }
    sums.twice_kinetic = std::accumulate(by_bath.begin(), by_bath.end(), Tensor{});
    for (std::size_t bath = 0; bath < couplings_.thermostat.baths.size(); ++bath) {
        sums.twice_kinetic_by_bath.push_back(by_bath[bath].trace());
    }
    return sums;
}

void Stepper::start_step(State& state, const Forces& forces) const {
    const DueCouplings due = couplings_.due_at(state.step);
    const Totals step_totals = due.barostat ? totals(state, forces) : Totals{};
    Triangular<double> strain;
    if (due.any() && !plan_.protocol.leapfrog) {
        strain = couple(state, step_totals);
    }
    take_stages(plan_.before_forces, forces, state.step + 1, state);
    if (due.any() && plan_.protocol.leapfrog) {
        strain = couple(state, step_totals);
    }
    if (due.barostat) {
        strain_box(state, strain);
    }
    ++state.step;
}

Tensor Stepper::take_stages(std::span<const Stage> stages, const Forces& forces, std::int64_t fault_step,
                            State& state) const {
    const std::vector<Vec3d> start = state.positions;
    Tensor virial;
    for (const Stage& stage : stages) {
        ConstraintOutcome outcome;
        if (const auto* constrain = std::get_if<ConstrainPositions>(&stage.operation)) {
            check_moves(start, state, fault_step);
            const std::vector<Vec3d> unconstrained = state.positions;
            outcome = constrain_positions(constraints_, state.box, start, state.positions);
            for (std::size_t i = 0; i < start.size(); ++i) {
                state.velocities[i] += (1 / constrain->time) * (state.positions[i] - unconstrained[i]);
            }
            virial += constrain->virial_per_impulse * outcome.virial;
        } else if (std::holds_alternative<ConstrainVelocities>(stage.operation)) {
            outcome = constrain_velocities(constraints_, state.box, state.positions, state.velocities);
        } else {
            move_atoms(stage, start, forces, state);
        }
        if (outcome.failed_atom) {
            throw AtomFault(AtomFault::Kind::constraint_failed, *outcome.failed_atom, fault_step);
        }
    }
    check_moves(start, state, fault_step);
    return virial;
}

void Stepper::move_atoms(const Stage& stage, std::span<const Vec3d> start, const Forces& forces, State& state) const {
    const std::vector<Bath>& baths = couplings_.thermostat.baths;
    const bool has_friction = std::holds_alternative<Friction>(stage.operation) && !baths.empty();
    for (std::size_t i = 0; i < start.size(); ++i) {
        if ((system_.groups[i] & stage.atoms) == 0) {
            continue;
        }
        BathedAtom<double> atom{{state.positions[i], state.velocities[i], forces.on_atom[i], inverse_masses_[i]},
                                start[i]};
        if (has_friction) {
            const std::size_t bath = bath_of(plan_.protocol, i);
            const RandomNormals noise = random_normals(couplings_.seed, stream_friction, state.step, i);
            atom.noise = {noise.value[0], noise.value[1], noise.value[2]};
            atom.damping = couplings_.damping(bath);
            atom.thermal_energy = bath_target(baths[bath], couplings_.time_of(state.step));
        }
        apply_stage(stage, atom);
        state.positions[i] = atom.position;
        state.velocities[i] = atom.velocity;
    }
}

void Stepper::check_moves(std::span<const Vec3d> start, const State& state, std::int64_t fault_step) const {
    for (std::size_t i = 0; i < start.size(); ++i) {
        if (!(squared_length(state.positions[i] - start[i]) <= square(plan_.longest_move))) {
            throw AtomFault(AtomFault::Kind::runaway, i, fault_step);
        }
    }
}

CouplingSums<double> Stepper::measure(const State& state) const {
    CouplingSums<double> sums = couplings_.empty_sums();
    for (std::size_t i = 0; i < system_.atom_count(); ++i) {
        const Vec3d& velocity = state.velocities[i];
        sums.twice_kinetic_by_bath[bath_of(plan_.protocol, i)] += system_.masses[i] * outer(velocity, velocity);
        sums.momenta[momentum_group_of(plan_.protocol, i)] += system_.masses[i] * velocity;
    }
    return sums;
}

Triangular<double> Stepper::couple(State& state, const Totals& step_totals) const {
    const Protocol& protocol = plan_.protocol;
    CouplingSums<double> sums = measure(state);
    sums.twice_kinetic = step_totals.twice_kinetic;
    sums.virial = step_totals.virial;
    const Rescaling<double> rescaling = couplings_.act(state.step, state.box, sums, state.coupling);
    for (std::size_t i = 0; i < system_.atom_count(); ++i) {
        state.velocities[i] = rescaled_velocity(state.velocities[i], rescaling.drifts[momentum_group_of(protocol, i)],
                                                rescaling.factors[bath_of(protocol, i)], rescaling.velocity_strain,
                                                mobility_of(system_, protocol, i));
    }
    return rescaling.position_strain;
}

void Stepper::strain_box(State& state, const Triangular<double>& strain) const {
    for (std::size_t i = 0; i < system_.atom_count(); ++i) {
        state.positions[i] +=
            rescaling_shift(state.positions[i] - state.box.origin, strain, mobility_of(system_, plan_.protocol, i));
    }
    state.box = rescaled_box(state.box, strain);
}

}  // namespace brisk::reference
