#pragma once

#include <cmath>
#include <string_view>

namespace brisk::lammps {

constexpr int deepest_formula = 200;

/// All operators group from the left, even ^. Unary minus and ! bind more tightly than any of them.
struct BinaryOperator {
    std::string_view name;
    int strength;
    double (*apply)(double, double);
};

constexpr int comparison_strength = 4;

inline constexpr BinaryOperator binary_operators[] = {
    {"||", 1, [](double a, double b) -> double { return a != 0 || b != 0; }},
    {"|^", 1, [](double a, double b) -> double { return (a != 0) != (b != 0); }},
    {"&&", 2, [](double a, double b) -> double { return a != 0 && b != 0; }},
    {"==", 3, [](double a, double b) -> double { return a == b; }},
    {"!=", 3, [](double a, double b) -> double { return a != b; }},
    {"<=", comparison_strength, [](double a, double b) -> double { return a <= b; }},
    {">=", comparison_strength, [](double a, double b) -> double { return a >= b; }},
    {"<", comparison_strength, [](double a, double b) -> double { return a < b; }},
    {">", comparison_strength, [](double a, double b) -> double { return a > b; }},
    {"+", 5, [](double a, double b) { return a + b; }},
    {"-", 5, [](double a, double b) { return a - b; }},
    {"*", 6, [](double a, double b) { return a * b; }},
    {"/", 6, [](double a, double b) { return a / b; }},
    {"%", 6, [](double a, double b) { return std::fmod(a, b); }},
    {"^", 7, [](double a, double b) { return std::pow(a, b); }},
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
