#pragma once

#include <map>
#include <utility>
#include <vector>

#include "plan/program/stretch.h"

namespace brisk {

/// Turns sequential code into a StepProgram with few changes of scope. An expression that was read from it holds until
/// the next `begin`, `hold` or `set_interval`; what must last longer goes into a variable.
class ProgramWriter {
public:
    enum class Part { at_start, before_forces, after_forces };

    /// The parts come in their order.
    void begin(Part part);
    void hold(const ProgramStep& step);
    /// What follows runs at the steps that are multiples of this.
    void set_interval(std::int64_t interval);

    Variable add_variable(Pass::Scope scope) { return brisk::add_variable(program_, scope); }
    Expression read(Variable variable);
    void write(Variable target, const Expression& value);
    /// One value for the system, or from atoms also one for each body.
    Expression sum(Pass::Scope over, Pass::Scope into, const Expression& value);
    /// Like writing a sum, but it takes no pass that runs once, and can be a report. Nothing else may write the target
    /// in this stretch.
    void sum_into(Variable target, Pass::Scope over, const Expression& value);
    /// A fresh random number of that kind.
    Expression noise(Variable::Kind kind, Pass::Scope scope);

    /// Rises with each write, sum and hold.
    std::size_t statement_count() const { return statement_count_; }
    /// Changes whenever expressions stop holding.
    std::size_t stretch_count() const { return stretches_.size(); }

    StepProgram finish();

private:
    struct Piece {
        Part part;
        Stretch stretch;
        std::vector<ProgramStep> then;
    };

    void start_stretch(Part part, std::int64_t interval);

    StepProgram program_;
    std::vector<Piece> stretches_{Piece{Part::at_start}};
    std::map<Variable, Expression> values_;  ///< Of those that this stretch has read or written.
    std::map<std::pair<Variable::Kind, Pass::Scope>, std::uint32_t> next_noise_;
    std::uint32_t noise_draws_ = 0;
    std::size_t statement_count_ = 0;
};

}  // namespace brisk
