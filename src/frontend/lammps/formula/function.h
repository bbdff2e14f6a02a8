#pragma once

#include <array>
#include <functional>
#include <string_view>
#include <vector>

#include "frontend/lammps/formula/formula.h"

namespace brisk::lammps {

/// A function's use in a formula. Arguments are left as text, since some are names of groups or regions.
struct Call {
    const Scope& scope;
    std::string_view name;
    std::vector<std::string_view> arguments;

    Quantity compile(std::size_t index) const { return compile_formula(scope, arguments[index]); }
};

struct Function {
    std::string_view name;
    std::size_t least_arguments, most_arguments;
    std::function<Quantity(const Call&)> compile;
};

using FunctionTable = std::vector<Function>;
FunctionTable math_functions();
FunctionTable group_functions();
FunctionTable special_functions();

using Operands = std::array<double, 6>;

using TracedOperands = std::array<Expression, 6>;

struct Calculation {
    std::function<double(const Operands&, const Snapshot&)> on_host;
    std::function<Expression(const TracedOperands&, Program&)> in_program;
    bool is_pure = false;  ///< Whether it depends on its operands alone.
};

/// `formula` takes the operands, of either kind.
template <class Formula>
Calculation pure(Formula formula) {
    return {[formula](const Operands& x, const Snapshot&) -> double { return formula(x); },
            [formula](const TracedOperands& x, Program&) { return formula(x); }, true};
}

/// Applies it to scalars, or element by element. A result that is not finite is an error that shows `name`.
Quantity combine(std::string_view name, std::vector<Quantity> operands, Calculation calculation,
                 Shape least_shape = Shape::scalar);

}  // namespace brisk::lammps
