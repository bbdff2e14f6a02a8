#include "backend/reference/program_runner.h"

#include <algorithm>
#include <numeric>

#include "plan/constraint_solver.h"
#include "plan/program/stretch.h"

namespace brisk::reference {
namespace {

using Kind = Variable::Kind;
using Scope = Pass::Scope;

void require_met(const ConstraintOutcome& outcome, std::int64_t step) {
    if (outcome.failed_atom) {
        throw AtomFault(AtomFault::Kind::constraint_failed, *outcome.failed_atom, step);
    }
}

}  // namespace

ProgramRunner::ProgramRunner(const System& system, const StepPlan& plan)
    : system_(system),
      program_(plan.protocol.program),
      seed_(plan.protocol.seed),
      longest_move_(plan.longest_move),
      inverse_masses_(inverse_masses_of(system, plan.protocol)),
      constraints_(plan.program->has_holds ? plan_constraints(system, inverse_masses_) : ConstraintPlan{}) {}

void ProgramRunner::run(std::span<const PlannedStep> steps, State& state, Forces& forces) const {
    const std::vector<Vec3d> start = state.positions;
    for (const PlannedStep& step : steps) {
        if (const auto* pass = std::get_if<PlannedPass>(&step)) {
            if (state.step % pass->whole.interval == 0) {
                run_pass(pass->whole, state, forces);
            }
            forces.require_finite(state.step);
        } else if (const auto* hold = std::get_if<HoldByForces>(&step)) {
            hold_by_forces(*hold, state, forces);
        } else {
            require_met(constrain_velocities(constraints_, state.box, state.positions, state.velocities), state.step);
        }
    }
    require_sound_box(state.box, state.step);
    for (std::size_t atom = 0; atom < start.size(); ++atom) {
        if (!(squared_length(state.positions[atom] - start[atom]) <= square(longest_move_))) {
            throw AtomFault(AtomFault::Kind::runaway, atom, state.step);
        }
    }
}

void ProgramRunner::run_pass(const Tape& tape, State& state, Forces& forces) const {
    const SharedValues shared{state, std::accumulate(forces.virial.begin(), forces.virial.end(), forces.sums.virial),
                              forces.sums.potential_energy()};
    const bool is_of_atoms = tape.scope == Scope::atoms;
    const std::size_t count = is_of_atoms                   ? system_.atom_count()
                              : tape.scope == Scope::bodies ? program_->body_count
                                                            : 1;
    std::vector<std::vector<double>> sums;
    for (const Tape::Result& sum : tape.sums) {
        sums.emplace_back(sum.target.kind == Kind::global ? 1 : program_->body_count);
    }
    std::vector<double> values;
    for (std::size_t index = 0; index < count; ++index) {
        const std::int64_t body = !is_of_atoms                     ? static_cast<std::int64_t>(index)
                                  : program_->body_of_atom.empty() ? -1
                                                                   : program_->body_of_atom[index];
        tape.evaluate(values, [&](Variable variable) {
            if (variable.kind >= Kind::uniform_noise) {
                return draw_noise(variable, seed_, state.step, index);
            }
            if (variable.kind == Kind::body_column) {
                return body < 0 ? 0 : *find(variable, body, state, forces);
            }
            if (scope_of(variable) == Scope::once) {
                return shared.read(variable);
            }
            const double* value = find(variable, index, state, forces);
            return value != nullptr ? *value : read_constant(variable, index, state);
        });
        for (const auto& [target, place] : tape.assignments) {
            if (tape.scope == Scope::once) {
                shared.write(target, values[place]);
            } else {
                *find(target, index, state, forces) = values[place];
            }
        }
        for (std::size_t sum = 0; sum < sums.size(); ++sum) {
            if (const std::int64_t into = tape.sums[sum].target.kind == Kind::global ? 0 : body; into >= 0) {
                sums[sum][into] += values[tape.sums[sum].place];
            }
        }
    }
    for (std::size_t sum = 0; sum < sums.size(); ++sum) {
        for (std::size_t index = 0; index < sums[sum].size(); ++index) {
            *find(tape.sums[sum].target, index, state, forces) = sums[sum][index];
        }
    }
}

double* ProgramRunner::find(Variable variable, std::size_t index, State& state, Forces& forces) const {
    const auto axis = static_cast<int>(variable.index);
    switch (variable.kind) {
        case Kind::position:
            return &state.positions[index][axis];
        case Kind::velocity:
            return &state.velocities[index][axis];
        case Kind::force:
            return &forces.on_atom[index][axis];
        case Kind::atom_column:
            return &state.atom_columns[variable.index * system_.atom_count() + index];
        case Kind::body_column:
            return &state.body_columns[variable.index * program_->body_count + index];
        case Kind::global:
            return &state.coupling[variable.index];
        default:
            return nullptr;
    }
}

double ProgramRunner::read_constant(Variable variable, std::size_t atom, const State& state) const {
    return variable.kind == Kind::image ? state.images[atom][static_cast<int>(variable.index)]
                                        : property_of(variable, system_, atom);
}

void ProgramRunner::hold_by_forces(const HoldByForces& hold, const State& state, Forces& forces) const {
    std::vector<Vec3d> free = state.positions;
    for (std::size_t atom = 0; atom < free.size(); ++atom) {
        free[atom] += hold.velocity_time * state.velocities[atom] +
                      (hold.squared_time * inverse_masses_[atom]) * forces.on_atom[atom];
    }
    std::vector<Vec3d> held = free;
    const ConstraintOutcome outcome = constrain_positions(constraints_, state.box, state.positions, held);
    require_met(outcome, state.step);
    for (std::size_t atom = 0; atom < free.size(); ++atom) {
        forces.on_atom[atom] += (system_.masses[atom] / hold.squared_time) * (held[atom] - free[atom]);
    }
    forces.sums.virial += (1 / hold.squared_time) * outcome.virial;
}

}  // namespace brisk::reference
