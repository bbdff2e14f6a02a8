#include "plan/program/program_writer.h"

#include "plan/program/joins.h"

namespace brisk {
namespace {

constexpr std::uint32_t noise_per_draw = 4;
/// Keeps the noise of the two halves of a step apart. That of `at_start` is the noise of `after_forces`, so a run that
/// is cut in two feels the same random force on both sides of the cut.
constexpr std::uint32_t first_draw_before_forces = 1 << 16;

}  // namespace

void ProgramWriter::begin(Part part) {
    start_stretch(part, 1);
    next_noise_.clear();
    noise_draws_ = part == Part::before_forces ? first_draw_before_forces : 0;
}

void ProgramWriter::hold(const ProgramStep& step) {
    ++statement_count_;
    stretches_.back().then.push_back(step);
    set_interval(stretches_.back().stretch.interval);
}

void ProgramWriter::set_interval(std::int64_t interval) { start_stretch(stretches_.back().part, interval); }

void ProgramWriter::start_stretch(Part part, std::int64_t interval) {
    stretches_.push_back({part, {.interval = interval}});
    values_.clear();
}

Expression ProgramWriter::read(Variable variable) { return values_.try_emplace(variable, variable).first->second; }

void ProgramWriter::write(Variable target, const Expression& value) {
    if (!read(target).is(value)) {
        ++statement_count_;
        values_[target] = value;
        stretches_.back().stretch.writes[target].push_back(value);
    }
}

Expression ProgramWriter::sum(Pass::Scope over, Pass::Scope into, const Expression& value) {
    if (value.constant() == 0) {
        return value;
    }
    const Variable target = add_variable(into);
    stretches_.back().stretch.sums.push_back({target, over, value, false});
    return Expression(target);
}

void ProgramWriter::sum_into(Variable target, Pass::Scope over, const Expression& value) {
    if (values_.contains(target)) {
        return write(target, sum(over, scope_of(target), value));
    }
    ++statement_count_;
    stretches_.back().stretch.sums.push_back({target, over, value, true});
}

Expression ProgramWriter::noise(Variable::Kind kind, Pass::Scope scope) {
    std::uint32_t& next = next_noise_[{kind, scope}];
    if (next % noise_per_draw == 0) {
        next = noise_draws_++ * noise_per_draw;
    }
    const Variable variable{kind, next++};
    stretches_.back().stretch.noise_scopes[variable] = scope;
    return Expression(variable);
}

StepProgram ProgramWriter::finish() {
    const std::size_t lasting_globals = program_.global_count;
    for (const Piece& piece : stretches_) {
        std::vector<ProgramStep>& steps = piece.part == Part::at_start        ? program_.at_start
                                          : piece.part == Part::before_forces ? program_.before_forces
                                                                              : program_.after_forces;
        for (Pass& pass : schedule(piece.stretch, program_)) {
            steps.emplace_back(std::move(pass));
        }
        steps.insert(steps.end(), piece.then.begin(), piece.then.end());
    }
    join_across_steps(program_, lasting_globals);
    settle_sums(program_);
    return std::move(program_);
}

}  // namespace brisk
