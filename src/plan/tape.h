#pragma once

#include <array>
#include <vector>

#include "model/operation.h"
#include "model/step_program.h"

namespace brisk {

/// A pass as a list of operations, in which equal ones stand once and operands come first.
struct Tape {
    struct Instruction {
        Operation operation;
        std::array<std::uint32_t, 3> operands{};  ///< Places in `instructions`.
        double value = 0;
        Variable variable;

        bool operator==(const Instruction&) const = default;
    };
    struct Result {
        Variable target;
        std::uint32_t place;

        bool operator==(const Result&) const = default;
    };

    Tape() = default;
    explicit Tape(const Pass& pass);

    bool reads(Variable::Kind kind) const;
    bool writes(Variable::Kind kind) const;

    /// Leaves the value of each instruction in `values`. `read(variable)` gives a variable's.
    template <class Real, class Read>
    void evaluate(std::vector<Real>& values, const Read& read) const {
        values.clear();
        for (const Instruction& each : instructions) {
            const auto& [a, b, c] = each.operands;
            values.push_back(each.operation == Operation::constant ? uniform<Real>(each.value)
                             : each.operation == Operation::variable
                                 ? read(each.variable)
                                 : operate(each.operation, values[a], values[b], values[c]));
        }
    }

    Pass::Scope scope = Pass::Scope::once;
    std::int64_t interval = 1;
    std::vector<Instruction> instructions;
    std::vector<Result> assignments, sums;

    bool operator==(const Tape&) const = default;
};

}  // namespace brisk
