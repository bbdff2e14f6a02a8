#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "frontend/lammps/fix/program.h"
#include "frontend/lammps/formula/arithmetic.h"
#include "frontend/lammps/formula/function.h"
#include "frontend/lammps/formula/snapshot.h"
#include "frontend/lammps/script/variables.h"
#include "frontend/lammps/state/random.h"

namespace brisk::lammps {
namespace {

constexpr double undefined = std::numeric_limits<double>::quiet_NaN();
constexpr double never = 9e18;

std::vector<Quantity> compile_all(const Call& call) {
    std::vector<Quantity> operands;
    for (std::size_t index = 0; index < call.arguments.size(); ++index) {
        operands.push_back(call.compile(index));
    }
    return operands;
}

Function calculated(std::string_view name, std::size_t arity, Calculation calculation) {
    return {name, arity, arity, [calculation = std::move(calculation)](const Call& call) {
                return combine(call.name, compile_all(call), calculation);
            }};
}

template <class Formula>
Function unary(std::string_view name, Formula formula) {
    return calculated(name, 1, pure([formula](const auto& x) { return formula(x[0]); }));
}

/// The host takes the library's function, whose last digit a script may print.
Function unary(std::string_view name, double (*on_host)(double), Expression (*in_program)(const Expression&)) {
    return calculated(name, 1,
                      {[on_host](const Operands& x, const Snapshot&) { return on_host(x[0]); },
                       [in_program](const TracedOperands& x, Program&) { return in_program(x[0]); }, true});
}

/// The next output step after `step`, from whole arguments.
Function stepper(std::string_view name, std::size_t arity, double (*next_after)(double step, const Operands&)) {
    return calculated(name, arity, {[next_after](Operands x, const Snapshot& now) {
                          std::ranges::transform(x, x.begin(), [](double value) { return std::trunc(value); });
                          return next_after(static_cast<double>(now.step), x);
                      }});
}

double stagger(double step, const Operands& x) {
    if (x[1] <= 0 || x[0] <= x[1]) {
        return undefined;
    }
    const double start = step - std::fmod(step, x[0]);
    return start + (step - start < x[1] ? x[1] : x[0]);
}

/// The greatest x[0] x[2]^n that is at most `step`.
double decade_of(double step, const Operands& x) {
    double start = x[0];
    while (start * x[2] <= step) {
        start *= x[2];
    }
    return start;
}

double logfreq(double step, const Operands& x) {
    if (x[0] <= 0 || x[1] <= 0 || x[1] >= x[2]) {
        return undefined;
    }
    const double start = decade_of(step, x);
    const double multiple = std::floor(step / start);
    return start * (multiple < x[1] ? multiple + 1 : x[2]);
}

double logfreq2(double step, const Operands& x) {
    if (x[0] <= 0 || x[1] <= 0 || x[2] <= 1) {
        return undefined;
    }
    if (step < x[0]) {
        return x[0];
    }
    const double start = decade_of(step, x);
    const double gap = start * (x[2] - 1) / x[1];
    return std::ceil(start + (std::floor((step - start) / gap) + 1) * gap);
}

double logfreq3(double step, const Operands& x) {
    if (x[0] <= 0 || x[1] <= 1 || x[2] - x[0] + 1 < x[1]) {
        return undefined;
    }
    const double ratio = std::exp(std::log(x[2] / x[0]) / (x[1] - 1));
    double geometric = x[0], next = x[0];
    for (double linear = x[0]; next <= step && next < x[2]; ++linear) {
        geometric *= ratio;
        next = std::max(linear + 1, std::min(std::ceil(geometric * (1 - 1e-12)), x[2]));
    }
    return step < x[2] ? next : never;
}

double stride(double step, const Operands& x) {
    if (x[0] < 0 || x[1] < x[0] || x[2] <= 0) {
        return undefined;
    }
    const double next = step < x[0] ? x[0] : step + x[2] - std::fmod(step - x[0], x[2]);
    return next <= x[1] ? next : never;
}

double stride2(double step, const Operands& x) {
    const double inner = stride(step, {x[3], x[4], x[5]});
    if (std::isnan(inner) || x[3] < x[0] || x[4] > x[1]) {
        return undefined;
    }
    return step >= x[3] && inner != never ? inner
                                          : std::min(inner, stride(step < x[3] ? step : std::max(step, x[4]), x));
}

double run_fraction(const Snapshot& now) {
    const auto span = static_cast<double>(now.run.stop_step - now.run.start_step);
    return span == 0 ? 0 : static_cast<double>(now.step - now.run.start_step) / span;
}
Expression run_fraction(Program& program) { return program.ramp(); }

double time_in_run(const Snapshot& now) {
    return static_cast<double>(now.step - now.run.start_step) * now.world.clock.time_step;
}
Expression time_in_run(Program& program) { return program.steps_since_start() * program.time_step(); }

/// `formula` takes the operands, and a snapshot or a program.
template <class Formula>
Function timed(std::string_view name, std::size_t arity, Formula formula) {
    return calculated(name, arity, {formula, formula});
}

constexpr auto phase = [](const auto& x, auto& now) { return 2 * std::numbers::pi / x[2] * time_in_run(now); };

Quantity draw(const Call& call) {
    const bool per_atom = call.scope.shape == Shape::per_atom;
    Variables& variables = call.scope.job.variables;
    std::shared_ptr<Marsaglia>& stream = per_atom ? variables.atom_random : variables.global_random;
    const bool uniform = call.name == "random";
    const auto operation = [&stream, uniform](const Operands& x, const Snapshot&) {
        if (!(x[2] >= 1 && x[2] <= Marsaglia::largest_seed) || (!uniform && x[1] < 0)) {
            return undefined;
        }
        if (!stream) {
            stream = std::make_shared<Marsaglia>(static_cast<std::int32_t>(x[2]));
        }
        return x[0] + (uniform ? stream->uniform() * (x[1] - x[0]) : stream->normal() * x[1]);
    };
    const auto traced = [per_atom, uniform](const TracedOperands& x, Program& program) {
        const Pass::Scope scope = per_atom ? Pass::Scope::atoms : Pass::Scope::once;
        program.use_seed(static_cast<std::uint64_t>(std::abs(x[2].constant().value_or(0))));
        return x[0] + (uniform ? program.uniform_noise(scope) * (x[1] - x[0]) : program.normal_noise(scope) * x[1]);
    };
    return combine(call.name, compile_all(call), {operation, traced}, per_atom ? Shape::per_atom : Shape::scalar);
}

Quantity ternary(const Call& call) {
    std::vector<Quantity> parts = compile_all(call);
    Quantity result = combine(call.name, parts, pure([](const auto& x) { return select(x[0] == 0.0, x[2], x[1]); }));
    if (parts[0].shape == Shape::scalar && parts[1].shape == parts[2].shape) {
        // The branch that is not taken may have no value.
        result.evaluate = [parts = std::move(parts)](const Snapshot& now) {
            return parts[parts[0].scalar(now) != 0 ? 1 : 2].evaluate(now);
        };
    }
    return result;
}

}  // namespace

FunctionTable math_functions() {
    using Traced = const Expression&;
    return {
        unary("abs", [](const auto& x) { return abs(x); }),
        unary("acos", std::acos, [](Traced x) { return atan2(sqrt(1.0 - x * x), x); }),
        unary("asin", std::asin, [](Traced x) { return atan2(x, sqrt(1.0 - x * x)); }),
        unary("atan", std::atan, [](Traced x) { return atan2(x, 1.0); }),
        unary("ceil", [](const auto& x) { return ceiling(x); }),
        unary("cos", [](const auto& x) { return cos(x); }),
        unary("exp", [](const auto& x) { return exp(x); }),
        unary("floor", [](const auto& x) { return floor(x); }),
        unary("ln", [](const auto& x) { return log(x); }),
        unary("log", std::log10, [](Traced x) { return log(x) * std::numbers::log10e; }),
        unary("round", [](const auto& x) { return select(x - floor(x) >= 0.5, ceiling(x), floor(x)); }),
        unary("sign", [](const auto& x) { return select(x >= 0.0, 1.0, -1.0); }),
        unary("sin", [](const auto& x) { return sin(x); }),
        unary("sqrt", [](const auto& x) { return sqrt(x); }),
        unary("tan", std::tan, [](Traced x) { return sin(x) / cos(x); }),
        calculated("atan2", 2, pure([](const auto& x) { return atan2(x[0], x[1]); })),
        {"ternary", 3, 3, ternary},
        {"normal", 3, 3, draw},
        {"random", 3, 3, draw},
        stepper("logfreq", 3, logfreq),
        stepper("logfreq2", 3, logfreq2),
        stepper("logfreq3", 3, logfreq3),
        stepper("stagger", 2, stagger),
        stepper("stride", 3, stride),
        stepper("stride2", 6, stride2),
        timed("ramp", 2, [](const auto& x, auto& now) { return x[0] + run_fraction(now) * (x[1] - x[0]); }),
        timed("vdisplace", 2, [](const auto& x, auto& now) { return x[0] + x[1] * time_in_run(now); }),
        timed("swiggle", 3, [](const auto& x, auto& now) { return x[0] + x[1] * sin(phase(x, now)); }),
        timed("cwiggle", 3, [](const auto& x, auto& now) { return x[0] + x[1] * (1.0 - cos(phase(x, now))); }),
    };
}

}  // namespace brisk::lammps
