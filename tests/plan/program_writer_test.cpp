#include "plan/program/program_writer.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <string>

#include "plan/program/program_plan.h"
#include "support/frames.h"
#include "support/programs.h"

namespace brisk::test {
namespace {

using Kind = Variable::Kind;
using Scope = Pass::Scope;
using Part = ProgramWriter::Part;

/// A letter for each pass: atoms, bodies or once.
std::string outline(const std::vector<ProgramStep>& steps) {
    std::string letters;
    for (const ProgramStep& step : steps) {
        const Pass* pass = std::get_if<Pass>(&step);
        letters += pass == nullptr ? 'h' : "abo"[static_cast<int>(pass->scope)];
    }
    return letters;
}

std::string outline(const StepProgram& program) {
    return outline(program.before_forces) + '|' + outline(program.after_forces);
}

TEST(ProgramWriter, ChangesScopeOnlyWhereSumsAreNeeded) {
    EXPECT_EQ(outline(*tethered_fluid().protocol.program), "a|aaoa");
    EXPECT_EQ(outline(*breathing_fluid().protocol.program), "oa|aoa");
    EXPECT_EQ(outline(*held_dimers().protocol.program), "a|abahho");
}

TEST(ProgramWriter, DoesAThermostatsFirstHalfInTheStepBefore) {
    ProgramWriter writer;
    const Variable friction = writer.add_variable(Scope::once), velocity{Kind::velocity};
    const auto rescale = [&](const Expression& push) {
        writer.write(friction, writer.read(friction) + push);
        writer.write(velocity, exp(writer.read(friction)) * writer.read(velocity));
    };
    writer.begin(Part::before_forces);
    rescale(writer.read({Kind::step}));
    writer.begin(Part::after_forces);
    rescale(writer.sum(Scope::atoms, Scope::once, writer.read(velocity)));
    EXPECT_EQ(outline(writer.finish()), "a|aoa");
}

TEST(ProgramPlan, RefusesAMoveAfterTheForces) {
    const Sample sample = warm_fluid({2, 2, 2});
    const StepProgram program{.after_forces = {Pass{.assignments = {{{Kind::position}, 1.0}}}}};
    EXPECT_THROW(ProgramPlan(program, sample.system, sample.state), std::logic_error);
}

/// Random statements, which can both be written down and be run one after the other.
class RandomCode {
public:
    static constexpr std::size_t atom_count = 6, body_count = 3, variables_per_scope = 3;
    using Values = std::map<Variable, std::vector<double>>;  ///< Each has an entry for each atom.

    explicit RandomCode(std::uint64_t seed) : random_(seed) {
        for (std::size_t index = 0; index < 3 * variables_per_scope; ++index) {
            values[variables_.emplace_back(writer.add_variable(static_cast<Scope>(index % 3)))].resize(atom_count);
        }
    }

    std::vector<std::function<void()>> write_statements() {
        std::vector<std::function<void()>> statements;
        for (std::size_t left = pick(7); left > 0; --left) {
            if (pick(8) == 0) {
                writer.set_interval(interval_ = 1 + static_cast<std::int64_t>(pick(2)));
            }
            const Variable target = variables_[pick(variables_.size())];
            const Term term = make_term(scope_of(target), 3);
            writer.write(target, term.expression);
            statements.emplace_back([this, target, term, interval = interval_] {
                values[target] = step % interval == 0 ? term.value() : values[target];
            });
        }
        interval_ = 1;
        return statements;
    }

    ProgramWriter writer;
    Values values;
    std::int64_t step = 0;

private:
    struct Term {
        Expression expression;
        std::function<std::vector<double>()> value;
    };

    std::size_t pick(std::size_t count) {
        return static_cast<std::size_t>(random_.between(0, static_cast<double>(count)));
    }

    Term make_term(Scope scope, int depth) {
        const std::size_t choice = depth == 0 ? 0 : pick(5);
        if (choice == 0 && pick(6) == 0) {
            return {writer.read({Kind::step}), [this] { return std::vector(atom_count, static_cast<double>(step)); }};
        }
        if (choice == 0 && scope == Scope::atoms && pick(4) == 0) {
            return {writer.read({Kind::id}), [] { return std::vector<double>{1, 2, 3, 4, 5, 6}; }};
        }
        if (choice == 0) {
            Variable variable = variables_[pick(variables_.size())];
            while (scope_of(variable) < scope) {
                variable = variables_[pick(variables_.size())];
            }
            return {writer.read(variable), [this, variable] { return values[variable]; }};
        }
        return choice == 1 ? make_sum(scope, depth) : combine(make_term(scope, depth - 1), make_term(scope, depth - 1));
    }

    static Term combine(const Term& a, const Term& b) {
        return {sin(a.expression + 0.3) + 0.5 * b.expression, [a, b] {
                    std::vector<double> left = a.value();
                    std::ranges::transform(left, b.value(), left.begin(),
                                           [](double x, double y) { return std::sin(x + 0.3) + 0.5 * y; });
                    return left;
                }};
    }

    Term make_sum(Scope scope, int depth) {
        const Scope into = scope == Scope::once || pick(2) == 0 ? Scope::once : Scope::bodies;
        const Scope over = into == Scope::bodies || pick(2) == 0 ? Scope::atoms : Scope::bodies;
        const Term addend = make_term(over, depth - 1);
        return {writer.sum(over, into, addend.expression), [=] {
                    const std::vector<double> addends = addend.value();
                    std::vector<double> sums(atom_count);
                    for (std::size_t atom = 0; atom < atom_count; ++atom) {
                        for (std::size_t other = 0; other < atom_count; other += over == Scope::bodies ? 2 : 1) {
                            sums[atom] += into == Scope::once || other / 2 == atom / 2 ? addends[other] : 0;
                        }
                    }
                    return sums;
                }};
    }

    Random random_;
    std::vector<Variable> variables_;
    std::int64_t interval_ = 1;
};

TEST(ProgramWriter, KeepsTheMeaningOfRandomSequentialCode) {
    constexpr std::int64_t steps = 4;
    Simulation reference({.backend = BackendKind::reference}), cpu({.backend = BackendKind::cpu});
    for (std::uint64_t seed = 0; seed < 300 && !HasFailure(); ++seed) {
        RandomCode code(seed);
        const auto at_start = code.write_statements();
        code.writer.begin(Part::before_forces);
        auto in_step = code.write_statements();
        code.writer.begin(Part::after_forces);
        std::ranges::copy(code.write_statements(), std::back_inserter(in_step));
        for (; code.step <= steps; ++code.step) {
            std::ranges::for_each(code.step == 0 ? at_start : in_step, [](const auto& statement) { statement(); });
        }

        const auto program = std::make_shared<StepProgram>(code.writer.finish());
        program->body_count = RandomCode::body_count;
        program->body_of_atom = {0, 0, 1, 1, 2, 2};
        Sample sample = make_sample(cubic_box(9), scatter(cubic_box(9), RandomCode::atom_count, 2, 1));
        State& state = sample.state;
        state.coupling.resize(program->global_count);
        state.atom_columns.resize(program->atom_column_count * RandomCode::atom_count);
        state.body_columns.resize(program->body_column_count * RandomCode::body_count);
        (seed % 2 == 0 ? reference : cpu).run(sample.system, state, {.steps = steps, .program = program});
        for (const auto& [variable, expected] : code.values) {
            for (std::size_t atom = 0; atom < RandomCode::atom_count; ++atom) {
                const double actual = variable.kind == Kind::global ? state.coupling[variable.index]
                                      : variable.kind == Kind::atom_column
                                          ? state.atom_columns[variable.index * RandomCode::atom_count + atom]
                                          : state.body_columns[variable.index * RandomCode::body_count + atom / 2];
                ASSERT_NEAR(actual, expected[atom], 1e-6 * (1 + std::abs(actual))) << "seed " << seed;
            }
        }
    }
}

}  // namespace
}  // namespace brisk::test
