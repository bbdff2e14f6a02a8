#pragma once

#include <string_view>

#include "frontend/lammps/formula/arithmetic.h"

namespace brisk::lammps {

constexpr int deepest_formula = 200;

/// All operators group from the left, even ^. Unary minus and ! bind more tightly than any of them.
struct BinaryOperator {
    std::string_view name;
    int strength;
    double (*apply)(double, double);
    Expression (*express)(Expression, Expression);
};

template <class Formula>
constexpr BinaryOperator binary(std::string_view name, int strength, Formula /*formula*/) {
    return {name, strength, [](double a, double b) -> double { return Formula{}(a, b); }, Formula{}};
}

constexpr int comparison_strength = 4;

inline constexpr BinaryOperator binary_operators[] = {
    binary("||", 1, [](auto a, auto b) { return opposite(both(a == 0.0, b == 0.0)); }),
    binary("|^", 1, [](auto a, auto b) { return opposite((a == 0.0) == (b == 0.0)); }),
    binary("&&", 2, [](auto a, auto b) { return opposite(either(a == 0.0, b == 0.0)); }),
    binary("==", 3, [](auto a, auto b) { return a == b; }),
    binary("!=", 3, [](auto a, auto b) { return opposite(a == b); }),
    binary("<=", comparison_strength, [](auto a, auto b) { return a <= b; }),
    binary(">=", comparison_strength, [](auto a, auto b) { return a >= b; }),
    binary("<", comparison_strength, [](auto a, auto b) { return a < b; }),
    binary(">", comparison_strength, [](auto a, auto b) { return a > b; }),
    binary("+", 5, [](auto a, auto b) { return a + b; }),
    binary("-", 5, [](auto a, auto b) { return a - b; }),
    binary("*", 6, [](auto a, auto b) { return a * b; }),
    binary("/", 6, [](auto a, auto b) { return a / b; }),
    binary("%", 6, [](auto a, auto b) { return modulo(a, b); }),
    binary("^", 7, [](auto a, auto b) { return power(a, b); }),
};

/// The operator that `text` starts with, if any.
inline const BinaryOperator* operator_at(std::string_view text) {
    for (const BinaryOperator& candidate : binary_operators) {
        if (text.starts_with(candidate.name)) {
            return &candidate;
        }
    }
    return nullptr;
}

}  // namespace brisk::lammps
