#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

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

Function with_snapshot(std::string_view name, std::size_t arity,
                       std::function<double(const Operands&, const Snapshot&)> operation) {
    return {name, arity, arity, [operation = std::move(operation)](const Call& call) {
                return combine(call.name, compile_all(call), operation);
            }};
}

Function unary(std::string_view name, double (*operation)(double)) {
    return with_snapshot(name, 1, [operation](const Operands& x, const Snapshot&) { return operation(x[0]); });
}

/// The next output step after `step`, from whole arguments.
Function stepper(std::string_view name, std::size_t arity, double (*next_after)(double step, const Operands&)) {
    return with_snapshot(name, arity, [next_after](Operands x, const Snapshot& now) {
        std::ranges::transform(x, x.begin(), [](double value) { return std::trunc(value); });
        return next_after(static_cast<double>(now.step), x);
    });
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

double ramp(const Operands& x, const Snapshot& now) {
    const auto span = static_cast<double>(now.run.stop_step - now.run.start_step);
    return x[0] + (span == 0 ? 0 : static_cast<double>(now.step - now.run.start_step) / span) * (x[1] - x[0]);
}

double time_in_run(const Snapshot& now) {
    return static_cast<double>(now.step - now.run.start_step) * now.world.clock.time_step;
}

double phase(const Operands& x, const Snapshot& now) { return 2 * std::numbers::pi / x[2] * time_in_run(now); }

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
    return combine(call.name, compile_all(call), operation, per_atom ? Shape::per_atom : Shape::scalar);
}

Quantity ternary(const Call& call) {
    std::vector<Quantity> parts = compile_all(call);
    if (parts[0].shape != Shape::scalar || parts[1].shape != parts[2].shape) {
        return combine(call.name, std::move(parts),
                       [](const Operands& x, const Snapshot&) { return x[x[0] != 0 ? 1 : 2]; });
    }
    // The branch that is not taken may have no value.
    Quantity result{parts[1].shape, parts[0].needs | parts[1].needs | parts[2].needs};
    result.evaluate = [parts = std::move(parts)](const Snapshot& now) {
        return parts[parts[0].scalar(now) != 0 ? 1 : 2].evaluate(now);
    };
    return result;
}

}  // namespace

FunctionTable math_functions() {
    return {
        unary("abs", std::fabs),
        unary("acos", std::acos),
        unary("asin", std::asin),
        unary("atan", std::atan),
        unary("ceil", std::ceil),
        unary("cos", std::cos),
        unary("exp", std::exp),
        unary("floor", std::floor),
        unary("ln", std::log),
        unary("log", std::log10),
        unary("round", [](double x) { return x - std::floor(x) >= 0.5 ? std::ceil(x) : std::floor(x); }),
        unary("sign", [](double x) { return x >= 0 ? 1.0 : -1.0; }),
        unary("sin", std::sin),
        unary("sqrt", std::sqrt),
        unary("tan", std::tan),
        with_snapshot("atan2", 2, [](const Operands& x, const Snapshot&) { return std::atan2(x[0], x[1]); }),
        {"ternary", 3, 3, ternary},
        {"normal", 3, 3, draw},
        {"random", 3, 3, draw},
        stepper("logfreq", 3, logfreq),
        stepper("logfreq2", 3, logfreq2),
        stepper("logfreq3", 3, logfreq3),
        stepper("stagger", 2, stagger),
        stepper("stride", 3, stride),
        stepper("stride2", 6, stride2),
        with_snapshot("ramp", 2, ramp),
        with_snapshot("vdisplace", 2,
                      [](const Operands& x, const Snapshot& now) { return x[0] + x[1] * time_in_run(now); }),
        with_snapshot("swiggle", 3,
                      [](const Operands& x, const Snapshot& now) { return x[0] + x[1] * std::sin(phase(x, now)); }),
        with_snapshot(
            "cwiggle", 3,
            [](const Operands& x, const Snapshot& now) { return x[0] + x[1] * (1 - std::cos(phase(x, now))); }),
    };
}

}  // namespace brisk::lammps
