#include "plan/program/joins.h"

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <utility>

#include "plan/program/stretch.h"
#include "plan/tape.h"

namespace brisk {
namespace {

using Kind = Variable::Kind;
using Scope = Pass::Scope;
using Values = std::map<Variable, Expression>;

std::set<Variable> variables_read(const Pass& pass) {
    std::set<Variable> read;
    for (const Tape::Instruction& instruction : Tape(pass).instructions) {
        if (instruction.operation == Operation::variable) {
            read.insert(instruction.variable);
        }
    }
    return read;
}

Pass substituted(Pass pass, const Values& replacements) {
    const Tape tape(pass);
    std::vector<Expression> values;
    for (const Tape::Instruction& each : tape.instructions) {
        const auto& [a, b, c] = each.operands;
        if (each.operation == Operation::variable) {
            const auto found = replacements.find(each.variable);
            values.push_back(found == replacements.end() ? Expression(each.variable) : found->second);
        } else {
            values.push_back(each.operation == Operation::constant
                                 ? Expression(each.value)
                                 : Expression::apply(each.operation, values[a], values[b], values[c]));
        }
    }
    for (std::size_t index = 0; index < pass.assignments.size(); ++index) {
        pass.assignments[index].value = values[tape.assignments[index].place];
    }
    for (std::size_t index = 0; index < pass.sums.size(); ++index) {
        pass.sums[index].value = values[tape.sums[index].place];
    }
    return pass;
}

bool runs_once_a_step(const ProgramStep* step) {
    const Pass* pass = std::get_if<Pass>(step);
    return pass != nullptr && pass->scope == Scope::once && pass->interval == 1;
}

bool changes_any(std::span<ProgramStep* const> steps, const std::set<Variable>& variables) {
    const auto is_listed = [&](const Pass::Assignment& each) { return variables.contains(each.target); };
    return std::ranges::any_of(steps, [&](const ProgramStep* step) {
        if (const Pass* pass = std::get_if<Pass>(step)) {
            return std::ranges::any_of(pass->assignments, is_listed) || std::ranges::any_of(pass->sums, is_listed);
        }
        return std::ranges::count(variables, Kind::virial, &Variable::kind) > 0;
    });
}

/// Makes the readers of `shadows` up to the last of `steps` read those instead, and that one bring them up to date.
void catch_up(std::span<ProgramStep* const> steps, const Values& shadows) {
    for (ProgramStep* step : steps) {
        if (Pass* pass = std::get_if<Pass>(step)) {
            *pass = substituted(*pass, shadows);
        }
    }
    std::vector<Pass::Assignment>& assignments = std::get<Pass>(*steps.back()).assignments;
    for (const auto& [target, shadow] : shadows) {
        if (std::ranges::count(assignments, target, &Pass::Assignment::target) == 0) {
            assignments.push_back({target, shadow});
        }
    }
}

/// The sums that no pass of their target's scope has followed yet. For each, the intervals of such passes that have
/// followed at some steps only.
using OpenSums = std::map<Variable, std::set<std::int64_t>>;

void settle_sums(std::vector<ProgramStep>& steps, OpenSums& open) {
    for (auto step = steps.begin(); step != steps.end(); ++step) {
        const Pass* pass = std::get_if<Pass>(&*step);
        if (pass == nullptr) {
            continue;
        }
        for (const Variable variable : open.empty() ? std::set<Variable>{} : variables_read(*pass)) {
            const auto sum = open.find(variable);
            if (sum != open.end() && scope_of(variable) != pass->scope && !sum->second.contains(pass->interval)) {
                step = steps.insert(step, Pass{.scope = scope_of(variable), .interval = pass->interval});
                pass = &std::get<Pass>(*step);
                break;
            }
        }
        for (auto& [target, intervals] : open) {
            if (scope_of(target) == pass->scope) {
                intervals.insert(pass->interval);
            }
        }
        std::erase_if(open, [](const auto& sum) { return sum.second.contains(1); });
        for (const Pass::Assignment& sum : pass->sums) {
            open[sum.target].clear();
        }
    }
}

}  // namespace

void join_across_steps(StepProgram& program, std::size_t lasting_globals) {
    if (program.before_forces.empty() || !runs_once_a_step(program.before_forces.data())) {
        return;
    }
    std::vector<ProgramStep*> rest;
    for (auto* part : {&program.before_forces, &program.after_forces}) {
        for (ProgramStep& step : *part) {
            rest.push_back(&step);
        }
    }
    Pass early = std::get<Pass>(*rest.front());
    rest.erase(rest.begin());
    const auto next = std::ranges::find_if(rest, runs_once_a_step);
    const auto after_last = std::find_if(rest.rbegin(), rest.rend(), runs_once_a_step).base();
    const std::set<Variable> read = variables_read(early);
    std::set<Variable> written;
    for (const Pass::Assignment& assignment : early.assignments) {
        written.insert(assignment.target);
    }
    if (after_last - rest.begin() < std::ssize(program.before_forces) ||
        std::ranges::any_of(read, [](Variable each) { return each.kind >= Kind::uniform_noise; }) ||
        std::ranges::any_of(written, [](Variable each) { return each.kind != Kind::global; }) ||
        changes_any({after_last, rest.end()}, read) || changes_any({rest.begin(), next}, written)) {
        return;
    }

    Values shadows;
    for (Pass::Assignment& assignment : early.assignments) {
        if (assignment.target.index < lasting_globals) {
            const Variable shadow = add_variable(program, Scope::once);
            shadows.emplace(std::exchange(assignment.target, shadow), shadow);
        }
    }
    catch_up({rest.begin(), next + 1}, shadows);

    const Variable step{Kind::step};
    early = substituted(early, {{step, Expression(step) + 1.0}});
    Pass& last = std::get<Pass>(*after_last[-1]);
    Values results;
    for (const Pass::Assignment& assignment : last.assignments) {
        results.emplace(assignment.target, assignment.value);
    }
    std::ranges::copy(substituted(early, results).assignments, std::back_inserter(last.assignments));
    program.at_start.emplace_back(std::move(early));
    program.before_forces.erase(program.before_forces.begin());
}

void settle_sums(StepProgram& program) {
    OpenSums open;
    settle_sums(program.at_start, open);
    // The second round sees what one step leaves to the next.
    for (int round = 0; round < 2; ++round) {
        settle_sums(program.before_forces, open);
        settle_sums(program.after_forces, open);
    }
}

}  // namespace brisk
