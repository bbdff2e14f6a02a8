#include "backend/cpu/program/lane_pass.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include "physics/random/philox.h"
#include "plan/program/stretch.h"

namespace brisk::cpu {
namespace {

using Kind = Variable::Kind;
using Code = LaneInstruction::Code;
using Value = std::uint32_t;  ///< Becomes a register.
using Triple = std::array<Value, 3>;

constexpr Kind vector_kinds[] = {Kind::position, Kind::velocity, Kind::force};

bool fills_operands(Code code) {
    return code == Code::load_vector || code == Code::draw_uniform || code == Code::draw_normal;
}

/// Writes the instructions with a new value for each result, and then shares out the registers.
class Compiler {
public:
    Compiler(const Tape& tape, std::vector<Variable>& labels, LanePass& pass)
        : tape_(tape), labels_(labels), pass_(pass), values_(tape.instructions.size()), uses_(values_.size()) {
        for (const Tape::Instruction& each : tape.instructions) {
            const auto& [a, b, c] = each.operands;
            const bool is_leaf = each.operation <= Operation::variable;
            is_uniform_.push_back(!is_leaf ? is_uniform_[a] && is_uniform_[b] && is_uniform_[c]
                                           : each.operation == Operation::constant ||
                                                 scope_of(each.variable) == Pass::Scope::once);
            uniform_places_.push_back(pass.uniform_part.instructions.size());
            if (is_uniform_.back()) {
                pass.uniform_part.instructions.push_back(each);
                pass.uniform_part.instructions.back().operands = {uniform_places_[a], uniform_places_[b],
                                                                  uniform_places_[c]};
            }
            if (!is_leaf) {
                ++uses_[a];
                ++uses_[b];
                uses_[c] += c != b ? 1 : 0;
            }
        }
    }

    void compile() {
        for (const auto& [target, place] : tape_.sums) {
            if (target.kind == Kind::global) {
                const Value addend = value_of(place);
                sums_.push_back(emit(Code::add_to_sum, 0, {addend, addend, addend}));
                pass_.global_sums.push_back(target);
            } else {
                emit_use(Code::store_addend, pass_.body_sums.size(), value_of(place));
                pass_.body_sums.push_back(target);
            }
        }
        // All loads must come before the stores.
        for (const Tape::Result& assignment : tape_.assignments) {
            value_of(assignment.place);
        }
        for (const Kind kind : vector_kinds) {
            store_vector(kind);
        }
        for (const auto& [target, place] : tape_.assignments) {
            if (target.kind > Kind::force) {
                emit_use(Code::store_column, target.index, value_of(place));
            }
        }
        allot_registers();
    }

private:
    Value emit(Code code, std::size_t index, const Triple& operands) {
        pass_.instructions.push_back(
            {code, static_cast<std::uint32_t>(index), value_count_, {operands[0], operands[1], operands[2]}});
        return value_count_++;
    }
    Value emit(Operation operation, const Triple& operands) {
        return emit(Code::operate, static_cast<std::size_t>(operation), operands);
    }
    void emit_use(Code code, std::size_t index, Value value) { emit(code, index, {value, value, value}); }
    Value emit_load(Code code, std::size_t index) {
        return emit(code, index, {value_count_, value_count_, value_count_});
    }

    /// Gives the instruction's `out`, which the three values that it fills come just before.
    Value emit_once(Code code, std::size_t index) {
        const auto [known, is_new] = filled_.try_emplace({code, index});
        if (is_new) {
            value_count_ += 3;
            known->second = emit(code, index, {value_count_ - 3, value_count_ - 2, value_count_ - 1});
        }
        return known->second;
    }

    Value load(Variable variable) {
        if (variable.kind <= Kind::force) {
            return emit_once(Code::load_vector, static_cast<std::size_t>(variable.kind)) - 3 + variable.index;
        }
        if (variable.kind >= Kind::uniform_noise) {
            const Value first = emit_once(variable.kind == Kind::uniform_noise ? Code::draw_uniform : Code::draw_normal,
                                          stream_program + variable.index / 4);
            return variable.index % 4 == 0 ? first : first - 4 + variable.index % 4;
        }
        if (variable.kind == Kind::atom_column || variable.kind == Kind::body_column) {
            return emit_load(scope_of(variable) == tape_.scope ? Code::load_column : Code::load_body_column,
                             variable.index);
        }
        const std::size_t label = std::ranges::find(labels_, variable) - labels_.begin();
        if (label == labels_.size()) {
            labels_.push_back(variable);
        }
        return emit_load(Code::load_label, label + 1);
    }

    bool is_lone_product(std::uint32_t place) const {
        return tape_.instructions[place].operation == Operation::multiply && uses_[place] == 1 && !is_uniform_[place] &&
               !values_[place];
    }

    Value compute(std::uint32_t place) {
        const Tape::Instruction& instruction = tape_.instructions[place];
        if (is_uniform_[place]) {
            pass_.uniform_part.assignments.push_back({{}, uniform_places_[place]});
            uniforms_.push_back(value_count_);
            return value_count_++;
        }
        if (instruction.operation == Operation::variable) {
            return load(instruction.variable);
        }
        const auto& [a, b, c] = instruction.operands;
        if (instruction.operation == Operation::add && (is_lone_product(a) || is_lone_product(b))) {
            const bool is_second = is_lone_product(b);
            const Value addend = value_of(is_second ? a : b);
            const auto& factors = tape_.instructions[is_second ? b : a].operands;
            return emit(Code::multiply_add, 0, {value_of(factors[0]), value_of(factors[1]), addend});
        }
        return emit(instruction.operation, {value_of(a), value_of(b), value_of(c)});
    }

    Value value_of(std::uint32_t place) {
        if (!values_[place]) {
            values_[place] = compute(place);
        }
        return *values_[place];
    }

    Value squared_length(const Triple& v) {
        const Value first = emit(Operation::multiply, {v[0], v[0], v[0]});
        return emit(Code::multiply_add, 0, {v[2], v[2], emit(Code::multiply_add, 0, {v[1], v[1], first})});
    }

    void store_vector(Kind kind) {
        if (!tape_.writes(kind)) {
            return;
        }
        Triple fresh{}, moves{};
        for (std::uint32_t axis = 0; axis < 3; ++axis) {
            const auto write = std::ranges::find(tape_.assignments, Variable{kind, axis}, &Tape::Result::target);
            fresh[axis] = write == tape_.assignments.end() ? load({kind, axis}) : value_of(write->place);
            if (kind == Kind::position) {
                const Value old = load({kind, axis});
                moves[axis] = emit(Operation::subtract, {fresh[axis], old, old});
            }
        }
        if (kind == Kind::position) {
            emit_use(Code::check_move, 0, squared_length(moves));
        } else if (kind == Kind::force) {
            emit_use(Code::check_force, 0, squared_length(fresh));
        }
        emit(Code::store_vector, static_cast<std::size_t>(kind), fresh);
    }

    void allot_registers() {
        const std::size_t never = pass_.instructions.size();
        std::vector<std::size_t> last_uses(value_count_);
        for (std::size_t at = 0; at < never; ++at) {
            for (const Value* value : values_in(pass_.instructions[at])) {
                last_uses[*value] = at;
            }
        }
        std::vector<std::optional<std::uint32_t>> registers(value_count_);
        uniforms_.insert(uniforms_.end(), sums_.begin(), sums_.end());
        for (const Value value : uniforms_) {
            registers[value] = pass_.register_count++;
            last_uses[value] = never;
        }
        std::vector<std::uint32_t> free;
        for (std::size_t at = 0; at < never; ++at) {
            LaneInstruction& instruction = pass_.instructions[at];
            std::vector<std::uint32_t> freed;
            for (Value* value : values_in(instruction)) {
                // A result may take the place of an operand, as lanes do not mix.
                if (value == &instruction.out && !fills_operands(instruction.code) && !registers[*value]) {
                    free.insert(free.end(), freed.begin(), freed.end());
                    freed.clear();
                }
                if (!registers[*value]) {
                    registers[*value] = free.empty() ? pass_.register_count++ : free.back();
                    free.resize(free.size() - (free.empty() ? 0 : 1));
                }
                if (last_uses[*value] == at) {
                    last_uses[*value] = never;
                    freed.push_back(*registers[*value]);
                }
                *value = *registers[*value];
            }
            free.insert(free.end(), freed.begin(), freed.end());
        }
    }

    static std::array<Value*, 4> values_in(LaneInstruction& instruction) {
        return {instruction.operands, instruction.operands + 1, instruction.operands + 2, &instruction.out};
    }

    const Tape& tape_;
    std::vector<Variable>& labels_;
    LanePass& pass_;
    // By place on the tape.
    std::vector<std::optional<Value>> values_;
    std::vector<int> uses_;
    std::vector<bool> is_uniform_;
    std::vector<std::uint32_t> uniform_places_;

    Value value_count_ = 0;
    std::vector<Value> uniforms_, sums_;
    std::map<std::pair<Code, std::size_t>, Value> filled_;
};

}  // namespace

LanePass::LanePass(const Tape& tape, std::vector<Variable>& labels) : uniform_part(Pass{.scope = Pass::Scope::once}) {
    Compiler(tape, labels, *this).compile();
}

}  // namespace brisk::cpu
