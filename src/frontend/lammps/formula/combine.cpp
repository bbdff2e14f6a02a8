#include <fmt/core.h>

#include <cmath>

#include "base/text.h"
#include "frontend/lammps/formula/function.h"
#include "frontend/lammps/formula/snapshot.h"

namespace brisk::lammps {
namespace {

struct Combination {
    std::string_view name;
    std::vector<Quantity> operands;
    std::function<double(const Operands&, const Snapshot&)> operation;
    Shape shape;

    Values operator()(const Snapshot& now) const {
        std::vector<Values> inputs;
        std::size_t size = shape == Shape::per_atom ? now.atom_count() : 0;
        for (const Quantity& operand : operands) {
            inputs.push_back(operand.evaluate(now));
            if (operand.shape == Shape::vector) {
                if (size != 0 && size != inputs.back().size) {
                    throw Error(fmt::format("{} gets vectors of lengths {} and {}", name, size, inputs.back().size));
                }
                size = inputs.back().size;
            }
        }
        if (shape == Shape::scalar) {
            return {apply(inputs, 0, now)};
        }
        return {.size = size,
                .element = [this, inputs = std::move(inputs), &now](std::size_t at) { return apply(inputs, at, now); }};
    }

    double apply(const std::vector<Values>& inputs, std::size_t index, const Snapshot& now) const {
        Operands x{};
        for (std::size_t slot = 0; slot < inputs.size(); ++slot) {
            x[slot] = inputs[slot][index];
        }
        const double result = operation(x, now);
        if (!std::isfinite(result)) {
            const std::string atom =
                shape == Shape::per_atom ? fmt::format(" for atom {}", now.world.atoms.ids[index]) : "";
            throw Error(fmt::format("a formula needs {}{}, which has no value", spelled_out(x), atom));
        }
        return result;
    }

    std::string spelled_out(const Operands& x) const {
        if (!is_letter(name[0])) {
            return fmt::format("{:g} {} {:g}", x[0], name, x[1]);
        }
        std::string list;
        for (std::size_t slot = 0; slot < operands.size(); ++slot) {
            list += fmt::format("{}{:g}", slot == 0 ? "" : ",", x[slot]);
        }
        return fmt::format("{}({})", name, list);
    }
};

}  // namespace

Quantity combine(std::string_view name, std::vector<Quantity> operands, Calculation calculation, Shape least_shape) {
    Quantity result{.shape = least_shape, .is_steady = calculation.is_pure};
    std::vector<decltype(Quantity::express)> expressions;
    for (Quantity& operand : operands) {
        result.needs |= operand.needs;
        result.shape = operand.shape == Shape::scalar ? result.shape : operand.shape;
        result.is_steady = result.is_steady && operand.is_steady;
        expressions.push_back(std::move(operand.express));
    }
    result.evaluate = Combination{name, std::move(operands), std::move(calculation.on_host), result.shape};
    if (calculation.in_program) {
        result.express = [expressions = std::move(expressions),
                          apply = std::move(calculation.in_program)](Program& program) {
            TracedOperands x;
            for (std::size_t slot = 0; slot < expressions.size(); ++slot) {
                x[slot] = expressions[slot](program);
            }
            return apply(x, program);
        };
    }
    return result;
}

}  // namespace brisk::lammps
