#include "backend/gpu/traced/program_code.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <set>
#include <utility>

#include "backend/gpu/kernel_files.h"

namespace brisk::gpu {
namespace {

using Kind = Variable::Kind;
using Scope = Pass::Scope;

/// A C expression for a variable. Those that a program may write are lvalues.
std::string spell(Variable variable, Scope scope, int ahead) {
    const std::uint32_t k = variable.index;
    switch (variable.kind) {
        case Kind::position:
            return fmt::format("atom->position[{}]", k);
        case Kind::velocity:
            return fmt::format("atom->velocity[{}]", k);
        case Kind::force:
            return fmt::format("atom->force[{}]", k);
        case Kind::atom_column:
            return fmt::format("ATOM_COLUMN({})", k);
        case Kind::image:
            return fmt::format("ATOM_IMAGE({}, ATOM_FACT({}))", k, image_fact + k);
        case Kind::mass:
            return "atom->mass";
        case Kind::inverse_mass:
            return "atom->inverse_mass";
        case Kind::charge:
            return fmt::format("ATOM_FACT({})", int{charge_fact});
        case Kind::type:
            return "atom->type";
        case Kind::id:
            return fmt::format("ATOM_FACT({})", int{id_fact});
        case Kind::membership:
            return fmt::format("((atom->groups & {}u) != 0)", k);
        case Kind::body_column:
            return fmt::format(
                fmt::runtime(scope == Scope::atoms ? "(body < 0 ? 0 : BODY_COLUMN({}))" : "BODY_COLUMN({})"), k);
        case Kind::global:
            return fmt::format("program_values[{}]", k);
        case Kind::origin:
            return fmt::format("program_values[BOX_AT + {}]", k);
        case Kind::edge:
            return fmt::format("program_values[BOX_AT + {}]", 3 + k);
        case Kind::step:
            return fmt::format("(step + {})", ahead);
        case Kind::virial:
            return fmt::format("program_values[TOTALS_AT + {}]", k);
        case Kind::potential_energy:
            return "program_values[TOTALS_AT + 6]";
        case Kind::uniform_noise:
        case Kind::normal_noise:
            break;
    }
    return fmt::format("{}_NOISE(stream_program + {}, step + {}, {})",
                       variable.kind == Kind::uniform_noise ? "UNIFORM" : "NORMAL", k / 4, ahead, k % 4);
}

void trace_pass(Trace& trace, const Tape& tape, int ahead) {
    trace.write(fmt::format("if ((step + {}) % {} != 0) return;", ahead, tape.interval));
    std::vector<Traced> values;
    tape.evaluate(values,
                  [&](Variable variable) { return Traced::define("double", spell(variable, tape.scope, ahead)); });
    for (const auto& [target, place] : tape.assignments) {
        trace.write(fmt::format("{} = {};", spell(target, tape.scope, ahead), values[place].text()));
    }
    for (const auto& [target, place] : tape.sums) {
        trace.write(target.kind == Kind::global
                        ? fmt::format("partial[{}] += {};", target.index, values[place].text())
                        : fmt::format("add_to_body(PASS, body, {}, {});", target.index, values[place].text()));
    }
}

std::string as_macro(std::string lines) {
    std::ranges::replace(lines, '\n', ' ');
    return lines;
}

bool needs_totals(const Tape& tape) { return tape.reads(Kind::virial) || tape.reads(Kind::potential_energy); }

}  // namespace

/// Cuts the steps of a sequence into segments.
class ProgramCode::Writer {
public:
    Writer(ProgramCode& code, const Tracer& tracer) : code_(code), tracer_(tracer) {}

    void begin(Sequence sequence, bool folds) {
        current_ = &code_.sequences_[static_cast<int>(sequence)];
        is_between_ = sequence == Sequence::between;
        next_fold_ = folds ? Segment::first_fold : Segment::no_fold;
        has_new_totals_ = folds;
    }

    /// The step of these is `ahead` of that of the last forces.
    void add(const std::vector<PlannedStep>& steps, int ahead) {
        for (const PlannedStep& step : steps) {
            if (const auto* pass = std::get_if<PlannedPass>(&step)) {
                if (!is_between_ || pass->whole.interval < rare_interval) {
                    add_pass(is_between_ && ahead == 0 ? pass->without_reports : pass->whole, ahead);
                }
            } else {
                add_hold(std::get_if<HoldByForces>(&step));
            }
        }
    }

    void end(bool leads_to_forces) {
        if (!open_sums(Scope::bodies).empty()) {
            segment(Scope::bodies);
        }
        if (!open_sums(Scope::once).empty() || has_new_totals_) {
            segment(Scope::once);
        }
        if (leads_to_forces) {
            segment(Scope::atoms).stores |= publishes;
        }
    }

    const std::string& cases(Scope scope) { return cases_[static_cast<int>(scope)]; }

private:
    std::string& open_sums(Scope scope) { return open_sums_[static_cast<int>(scope)]; }

    Segment& segment(Scope scope) {
        if (current_->empty() || code_.segments.back().scope != scope) {
            current_->push_back(static_cast<int>(code_.segments.size()));
            Segment& fresh = code_.segments.emplace_back(Segment{.scope = scope});
            fresh.closes = std::exchange(open_sums(scope), "") + "0";
            flushed_.clear();
            if (scope == Scope::once && std::exchange(has_new_totals_, false)) {
                fresh.fold = std::exchange(next_fold_, Segment::later_fold);
            }
        }
        return code_.segments.back();
    }

    void add_pass(const Tape& tape, int ahead) {
        if (tape.assignments.empty() && tape.sums.empty() && open_sums(tape.scope).empty()) {
            return;
        }
        if (has_new_totals_ && needs_totals(tape)) {
            segment(Scope::once);
        }
        const auto [place, is_new] = numbers_.try_emplace({&tape, ahead}, numbers_.size());
        if (is_new) {
            cases_[static_cast<int>(tape.scope)] +=
                fmt::format("case {}: {{\n{}}} break;\n", place->second,
                            tracer_([&](Trace& trace) { trace_pass(trace, tape, ahead); }));
        }
        Segment& into = segment(tape.scope);
        into.work += fmt::format("MOVE({}) ", place->second);
        into.stores |= (tape.writes(Kind::position) ? stores_position : 0) |
                       (tape.writes(Kind::velocity) ? stores_velocity : 0) |
                       (tape.writes(Kind::force) ? stores_force : 0);
        into.writes_box |= tape.writes(Kind::origin) || tape.writes(Kind::edge);
        for (const Tape::Result& sum : tape.sums) {
            const bool is_global = sum.target.kind == Kind::global;
            open_sums(is_global ? Scope::once : Scope::bodies) +=
                fmt::format("(index == {} && (step + {}) % {} == 0) || ", sum.target.index, ahead, tape.interval);
            if (is_global && flushed_.insert(sum.target.index).second) {
                into.flushes += fmt::format("FLUSH({}) ", sum.target.index);
            }
        }
    }

    void add_hold(const HoldByForces* by_forces) {
        Segment& into = segment(Scope::atoms);
        into.has_holds = true;
        if (by_forces == nullptr) {
            into.work += "HOLD_VELOCITIES ";
            into.stores |= stores_velocity;
            return;
        }
        tracer_([&](Trace& /*trace*/) {
            into.work += fmt::format("HOLD_BY_FORCES({}, {}) ", Traced::uniform(by_forces->velocity_time).text(),
                                     Traced::uniform(by_forces->squared_time).text());
        });
        into.stores |= stores_force;
        has_new_totals_ = next_fold_ != Segment::no_fold;
    }

    ProgramCode& code_;
    const Tracer& tracer_;
    std::vector<int>* current_ = nullptr;
    bool is_between_ = false;
    bool has_new_totals_ = false;
    Segment::Fold next_fold_ = Segment::no_fold;
    std::array<std::string, 3> open_sums_, cases_;
    std::set<std::uint32_t> flushed_;
    std::map<std::pair<const Tape*, int>, std::size_t> numbers_;
};

ProgramCode::ProgramCode(const StepProgram& program, const ProgramPlan& plan, const Tracer& tracer) {
    for (const auto& [steps, ahead] : {std::pair{&plan.after_forces, 0}, {&plan.before_forces, 1}}) {
        for (const PlannedStep& step : *steps) {
            if (const auto* pass = std::get_if<PlannedPass>(&step);
                pass != nullptr && pass->whole.interval >= rare_interval) {
                rare_passes_.emplace_back(pass->whole.interval, ahead);
            }
        }
    }
    for (const std::set<std::int64_t>* intervals : {&plan.totals_before_forces, &plan.totals_after_forces}) {
        reads_totals |= !intervals->empty();
        reads_totals_between |= !intervals->empty() && *intervals->begin() < rare_interval;
    }
    reads_totals |= !plan.totals_at_start.empty();

    Writer writer(*this, tracer);
    writer.begin(Sequence::start, reads_totals);
    writer.add(plan.at_start, 0);
    writer.end(false);
    writer.begin(Sequence::closing, reads_totals);
    writer.add(plan.after_forces, 0);
    writer.end(false);
    writer.begin(Sequence::opening, false);
    writer.add(plan.before_forces, 1);
    writer.end(true);
    writer.begin(Sequence::between, reads_totals_between);
    writer.add(plan.after_forces, 0);
    writer.add(plan.before_forces, 1);
    writer.end(true);

    text = fmt::format(
               "#define GLOBAL_COUNT {}\n#define ATOM_COLUMN_COUNT {}\n#define BODY_COLUMN_COUNT {}\n#define BODY_FACT "
               "{}\n"
               "#define ATOM_PASSES {}\n#define BODY_PASSES {}\n#define ONCE_PASSES {}\n",
               program.global_count, program.atom_column_count, program.body_column_count,
               program.body_count > 0 ? int{body_fact} : -1, as_macro(writer.cases(Scope::atoms)),
               as_macro(writer.cases(Scope::bodies)), as_macro(writer.cases(Scope::once))) +
           kernel_file("passes.cl");
}

std::string ProgramCode::wide_kernels(std::initializer_list<Sequence> sequences) const {
    std::string once;
    std::string bodies;
    for (const Sequence sequence : sequences) {
        for (const int number : segments_of(sequence)) {
            if (const Segment& each = segments[number]; each.scope == Scope::once) {
                once += fmt::format("MACRO({}, {}, {}, {}, {}) ", number, static_cast<int>(each.fold), each.writes_box,
                                    each.closes, each.work);
            } else if (each.scope == Scope::bodies) {
                bodies += fmt::format("MACRO({}, {}, {}, {}) ", number, each.closes, each.work, each.flushes);
            }
        }
    }
    return fmt::format("#define EACH_ONCE_SEGMENT(MACRO) {}\n#define EACH_BODY_SEGMENT(MACRO) {}\n", once, bodies) +
           kernel_file("wide_passes.cl");
}

std::int64_t ProgramCode::next_rare(std::int64_t step) const {
    std::int64_t next = std::numeric_limits<std::int64_t>::max();
    for (const auto& [interval, ahead] : rare_passes_) {
        next = std::min(next, step + (interval - (step + ahead) % interval) % interval);
    }
    return next;
}

}  // namespace brisk::gpu
