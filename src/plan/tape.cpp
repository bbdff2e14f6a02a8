#include "plan/tape.h"

#include <algorithm>
#include <bit>
#include <map>
#include <tuple>
#include <unordered_map>

namespace brisk {
namespace {

class TapeWriter {
public:
    explicit TapeWriter(std::vector<Tape::Instruction>& instructions) : instructions_(instructions) {}

    std::uint32_t place_of(const Expression::Node& node) {
        if (const auto known = visited_.find(&node); known != visited_.end()) {
            return known->second;
        }
        Tape::Instruction instruction{node.operation, {}, node.value, node.variable};
        for (std::size_t k = 0; k < instruction.operands.size() && node.operands[k]; ++k) {
            instruction.operands[k] = place_of(*node.operands[k]);
        }
        const auto [place, is_new] = places_.try_emplace(
            {node.operation, instruction.operands, std::bit_cast<std::uint64_t>(node.value), node.variable},
            instructions_.size());
        if (is_new) {
            instructions_.push_back(instruction);
        }
        return visited_[&node] = place->second;
    }

private:
    std::vector<Tape::Instruction>& instructions_;
    std::unordered_map<const Expression::Node*, std::uint32_t> visited_;
    std::map<std::tuple<Operation, std::array<std::uint32_t, 3>, std::uint64_t, Variable>, std::uint32_t> places_;
};

}  // namespace

Tape::Tape(const Pass& pass) : scope(pass.scope), interval(pass.interval) {
    TapeWriter writer(instructions);
    for (const Pass::Assignment& assignment : pass.assignments) {
        assignments.push_back({assignment.target, writer.place_of(assignment.value.node())});
    }
    for (const Pass::Assignment& sum : pass.sums) {
        sums.push_back({sum.target, writer.place_of(sum.value.node())});
    }
}

bool Tape::reads(Variable::Kind kind) const {
    return std::ranges::any_of(instructions, [kind](const Instruction& instruction) {
        return instruction.operation == Operation::variable && instruction.variable.kind == kind;
    });
}

bool Tape::writes(Variable::Kind kind) const {
    return std::ranges::any_of(assignments, [kind](const Result& result) { return result.target.kind == kind; });
}

}  // namespace brisk
