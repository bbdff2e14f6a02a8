#include "plan/program/program_plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "base/error.h"
#include "physics/random/philox.h"
#include "plan/program/stretch.h"

namespace brisk {
namespace {

using Kind = Variable::Kind;
using Scope = Pass::Scope;

constexpr double Tensor::*tensor_parts[] = {&Tensor::xx, &Tensor::yy, &Tensor::zz,
                                            &Tensor::xy, &Tensor::xz, &Tensor::yz};

void require(bool holds, const char* what) {
    if (!holds) {
        throw std::logic_error(fmt::format("a step program {}", what));
    }
}

bool is_noise(Variable variable) { return variable.kind >= Kind::uniform_noise; }

bool is_writable(Variable variable) {
    return variable.kind <= Kind::atom_column || (variable.kind >= Kind::body_column && variable.kind <= Kind::edge);
}

bool exists(Variable variable, const StepProgram& program) {
    switch (variable.kind) {
        case Kind::position:
        case Kind::velocity:
        case Kind::force:
        case Kind::image:
        case Kind::origin:
            return variable.index < 3;
        case Kind::edge:
        case Kind::virial:
            return variable.index < 6;
        case Kind::atom_column:
            return variable.index < program.atom_column_count;
        case Kind::body_column:
            return variable.index < program.body_column_count;
        case Kind::global:
            return variable.index < program.global_count;
        default:
            return true;
    }
}

void check_pass(const Tape& tape, const StepProgram& program, bool may_move) {
    require(tape.interval > 0, "has an interval that is not positive");
    for (const Tape::Instruction& instruction : tape.instructions) {
        if (const Variable read = instruction.variable; instruction.operation == Operation::variable) {
            require(exists(read, program), "reads a variable that it lacks");
            require(is_noise(read) || scope_of(read) >= tape.scope, "reads a variable of a narrower scope");
        }
    }
    std::set<Variable> targets;
    for (const auto& [target, place] : tape.assignments) {
        require(exists(target, program) && is_writable(target) && scope_of(target) == tape.scope &&
                    targets.insert(target).second,
                "has an assignment that its pass may not make");
        require(may_move || (target.kind != Kind::position && target.kind != Kind::origin && target.kind != Kind::edge),
                "changes positions or the box after the forces");
    }
    for (const auto& [target, place] : tape.sums) {
        require(exists(target, program) && (target.kind == Kind::global || target.kind == Kind::body_column) &&
                    scope_of(target) > tape.scope && targets.insert(target).second,
                "has a sum that its pass may not take");
    }
}

void check_sizes(const StepProgram& program, const System& system, const State& state) {
    const std::size_t atoms = system.atom_count();
    require(state.coupling.size() == program.global_count &&
                state.atom_columns.size() == program.atom_column_count * atoms &&
                state.body_columns.size() == program.body_column_count * program.body_count,
            "does not fit its state");
    require((program.body_of_atom.empty() ? program.body_count == 0 : program.body_of_atom.size() == atoms) &&
                std::ranges::all_of(
                    program.body_of_atom,
                    [&](std::int32_t body) { return body < static_cast<std::int64_t>(program.body_count); }),
            "has bodies that do not fit its atoms");
    require(std::ranges::all_of(program.energies, [&](std::size_t at) { return at < program.global_count; }) &&
                std::ranges::all_of(program.virials, [&](std::size_t at) { return at + 6 <= program.global_count; }),
            "counts a variable that it lacks");
}

std::vector<PlannedStep> plan_part(const std::vector<ProgramStep>& steps, std::set<Variable>& read) {
    std::vector<PlannedStep> planned;
    for (const ProgramStep& step : steps) {
        if (const auto* hold = std::get_if<HoldByForces>(&step)) {
            require(hold->squared_time > 0, "holds constraints over no time");
            planned.emplace_back(*hold);
        } else if (const auto* pass = std::get_if<Pass>(&step)) {
            const Tape tape(*pass);
            for (const Tape::Instruction& instruction : tape.instructions) {
                if (instruction.operation == Operation::variable) {
                    read.insert(instruction.variable);
                }
            }
            planned.emplace_back(PlannedPass{tape, tape});
        } else {
            planned.emplace_back(HoldVelocities{});
        }
    }
    return planned;
}

template <class AnyBox>
auto& box_part(AnyBox& box, Variable variable) {
    const auto index = static_cast<int>(variable.index);
    if (index < 3) {
        return (variable.kind == Kind::origin ? box.origin : box.lengths)[index];
    }
    return index == 3 ? box.xy : index == 4 ? box.xz : box.yz;
}

}  // namespace

ProgramPlan::ProgramPlan(const StepProgram& program, const System& system, const State& state) {
    check_sizes(program, system, state);
    std::set<Variable> read;
    at_start = plan_part(program.at_start, read);
    before_forces = plan_part(program.before_forces, read);
    after_forces = plan_part(program.after_forces, read);
    const auto is_report = [&](const Pass::Assignment& sum) {
        return sum.target.kind == Kind::global && !read.contains(sum.target);
    };
    const auto complete = [&](const std::vector<ProgramStep>& steps, std::vector<PlannedStep>& planned,
                              std::set<std::int64_t>& totals_intervals) {
        for (std::size_t index = 0; index < steps.size(); ++index) {
            auto* pass = std::get_if<PlannedPass>(&planned[index]);
            if (pass == nullptr) {
                has_holds = true;
                continue;
            }
            const Tape& tape = pass->whole;
            check_pass(tape, program, &planned != &after_forces);
            changes_box = changes_box || tape.writes(Kind::origin) || tape.writes(Kind::edge);
            reads_potential_energy = reads_potential_energy || tape.reads(Kind::potential_energy);
            if (tape.reads(Kind::virial) || tape.reads(Kind::potential_energy)) {
                totals_intervals.insert(tape.interval);
            }
            if (Pass quiet = std::get<Pass>(steps[index]);
                tape.interval == 1 && std::erase_if(quiet.sums, is_report) > 0) {
                pass->without_reports = Tape(quiet);
            }
        }
    };
    complete(program.at_start, at_start, totals_at_start);
    complete(program.before_forces, before_forces, totals_before_forces);
    complete(program.after_forces, after_forces, totals_after_forces);
}

bool ProgramPlan::reads_totals_of(std::int64_t step) const {
    return std::ranges::any_of(totals_after_forces, [&](std::int64_t interval) { return step % interval == 0; }) ||
           std::ranges::any_of(totals_before_forces, [&](std::int64_t interval) { return (step + 1) % interval == 0; });
}

double SharedValues::read(Variable variable) const {
    switch (variable.kind) {
        case Kind::global:
            return state.coupling[variable.index];
        case Kind::step:
            return static_cast<double>(state.step);
        case Kind::virial:
            return virial.*tensor_parts[variable.index];
        case Kind::potential_energy:
            return potential_energy;
        default:
            return box_part(state.box, variable);
    }
}

void SharedValues::write(Variable variable, double value) const {
    (variable.kind == Kind::global ? state.coupling[variable.index] : box_part(state.box, variable)) = value;
}

double property_of(Variable variable, const System& system, std::size_t atom) {
    switch (variable.kind) {
        case Kind::mass:
            return system.masses[atom];
        case Kind::inverse_mass:
            return system.masses[atom] == 0 ? 0 : 1 / system.masses[atom];
        case Kind::charge:
            return system.charges.empty() ? 0 : system.charges[atom];
        case Kind::type:
            return system.types[atom];
        case Kind::id:
            return static_cast<double>(system.ids[atom]);
        default:
            return (system.groups[atom] & variable.index) != 0 ? 1 : 0;
    }
}

double draw_noise(Variable variable, std::uint64_t seed, std::int64_t step, std::size_t index) {
    const unsigned stream = stream_program + variable.index / 4;
    return variable.kind == Kind::normal_noise
               ? random_normals(seed, stream, step, index).value[variable.index % 4]
               : random_fraction(random_bits(seed, stream, step, index).word[variable.index % 4]);
}

void require_sound_box(const Box& box, std::int64_t step) {
    const Vec3d& lengths = box.lengths;
    if (!std::isfinite(squared_length(box.origin) + box.volume() + box.xy + box.xz + box.yz)) {
        throw Error(
            fmt::format("step {}: the box is not finite. Look for overlapping atoms or too quick a barostat", step));
    }
    if (std::min({lengths.x, lengths.y, lengths.z}) <= 0) {
        throw Error(fmt::format("step {}: the box has shrunk to nothing", step));
    }
}

}  // namespace brisk
