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

bool is_label(Variable variable) { return variable.kind >= Kind::image && variable.kind <= Kind::membership; }

/// Writes the instructions with a new value for each result, and then shares out the registers.
class Compiler {
public:
    Compiler(std::span<const Variable> labels, LaneCode& code) : labels_(labels), code_(code) {}

    void add(const LanePass& pass) {
        start(pass);
        std::size_t body_sum = 0;
        for (const auto& [target, place] : tape_->sums) {
            const Value addend = value_of(place);
            if (target.kind == Kind::global) {
                sums_.push_back(emit(Code::add_to_sum, 0, {addend, addend, addend}));
            } else {
                emit_use(Code::store_addend, body_sum++, addend);
            }
        }
        std::map<Variable, Value> results;
        for (const auto& [target, place] : tape_->assignments) {
            results[target] = value_of(place);
        }
        const std::optional<Triple> start =
            tape_->writes(Kind::position) ? std::optional(vector(Kind::position)) : std::nullopt;
        for (const auto& [target, value] : results) {
            written_[target] = value;
        }
        if (start) {
            check_move(*start, vector(Kind::position));
        }
        if (tape_->writes(Kind::force)) {
            emit_use(Code::check_force, 0, squared_length(vector(Kind::force)));
        }
        ++pass_number_;
    }

    void finish(bool keeps_forces) {
        for (const Kind kind : vector_kinds) {
            const bool is_written = std::ranges::any_of(written_, [&](auto each) { return each.first.kind == kind; });
            if (is_written && (keeps_forces || kind != Kind::force)) {
                emit(Code::store_vector, static_cast<std::size_t>(kind), vector(kind));
            }
        }
        for (const auto& [target, value] : written_) {
            if (target.kind > Kind::force) {
                emit_use(Code::store_column, target.index, value);
            }
        }
        allot_registers();
    }

private:
    void start(const LanePass& pass) {
        tape_ = &pass.tape;
        values_.assign(tape_->instructions.size(), std::nullopt);
        uses_.assign(values_.size(), 0);
        for (const Tape::Instruction& each : tape_->instructions) {
            if (const auto& [a, b, c] = each.operands; each.operation > Operation::variable) {
                ++uses_[a];
                ++uses_[b];
                uses_[c] += c != b ? 1 : 0;
            }
        }
        for (const std::uint32_t place : pass.uniform_places) {
            values_[place] = uniforms_.emplace_back(value_count_++);
        }
        std::erase_if(filled_, [](const auto& each) { return each.first.first != Code::load_vector; });
    }

    Value emit(Code code, std::size_t index, const Triple& operands) {
        code_.instructions.push_back({code,
                                      pass_number_,
                                      static_cast<std::uint32_t>(index),
                                      value_count_,
                                      {operands[0], operands[1], operands[2]}});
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

    Triple vector(Kind kind) { return {load({kind, 0}), load({kind, 1}), load({kind, 2})}; }

    Value load(Variable variable) {
        if (const auto known = written_.find(variable); known != written_.end()) {
            return known->second;
        }
        if (variable.kind <= Kind::force) {
            return emit_once(Code::load_vector, static_cast<std::size_t>(variable.kind)) - 3 + variable.index;
        }
        if (variable.kind >= Kind::uniform_noise) {
            const Value first = emit_once(variable.kind == Kind::uniform_noise ? Code::draw_uniform : Code::draw_normal,
                                          stream_program + variable.index / 4);
            return variable.index % 4 == 0 ? first : first - 4 + variable.index % 4;
        }
        if (variable.kind == Kind::atom_column || variable.kind == Kind::body_column) {
            return emit_load(scope_of(variable) == tape_->scope ? Code::load_column : Code::load_body_column,
                             variable.index);
        }
        return emit_load(Code::load_label, std::ranges::find(labels_, variable) - labels_.begin() + 1);
    }

    bool is_lone_product(std::uint32_t place) const {
        return tape_->instructions[place].operation == Operation::multiply && uses_[place] == 1 && !values_[place];
    }

    Value compute(std::uint32_t place) {
        const Tape::Instruction& instruction = tape_->instructions[place];
        if (instruction.operation == Operation::variable) {
            return load(instruction.variable);
        }
        const auto& [a, b, c] = instruction.operands;
        if (instruction.operation == Operation::add && (is_lone_product(a) || is_lone_product(b))) {
            const bool is_second = is_lone_product(b);
            const Value addend = value_of(is_second ? a : b);
            const auto& factors = tape_->instructions[is_second ? b : a].operands;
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

    void check_move(const Triple& from, const Triple& to) {
        Triple move{};
        for (std::size_t axis = 0; axis < move.size(); ++axis) {
            move[axis] = emit(Operation::subtract, {to[axis], from[axis], from[axis]});
        }
        emit_use(Code::check_move, 0, squared_length(move));
    }

    void allot_registers() {
        const std::size_t never = code_.instructions.size();
        std::vector<std::size_t> last_uses(value_count_);
        for (std::size_t at = 0; at < never; ++at) {
            for (const Value* value : values_in(code_.instructions[at])) {
                last_uses[*value] = at;
            }
        }
        std::vector<std::optional<std::uint32_t>> registers(value_count_);
        uniforms_.insert(uniforms_.end(), sums_.begin(), sums_.end());
        for (const Value value : uniforms_) {
            registers[value] = code_.register_count++;
            last_uses[value] = never;
        }
        std::vector<std::uint32_t> free;
        for (std::size_t at = 0; at < never; ++at) {
            LaneInstruction& instruction = code_.instructions[at];
            std::vector<std::uint32_t> freed;
            for (Value* value : values_in(instruction)) {
                // A result may take the place of an operand, as lanes do not mix.
                if (value == &instruction.out && !fills_operands(instruction.code) && !registers[*value]) {
                    free.insert(free.end(), freed.begin(), freed.end());
                    freed.clear();
                }
                if (!registers[*value]) {
                    registers[*value] = free.empty() ? code_.register_count++ : free.back();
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

    std::span<const Variable> labels_;
    LaneCode& code_;

    const Tape* tape_ = nullptr;
    std::uint16_t pass_number_ = 0;
    std::vector<std::optional<Value>> values_;  ///< By place on the tape.
    std::vector<int> uses_;                     ///< Likewise.

    std::map<Variable, Value> written_;
    Value value_count_ = 0;
    std::vector<Value> uniforms_, sums_;
    std::map<std::pair<Code, std::size_t>, Value> filled_;
};

}  // namespace

LanePass::LanePass(const Tape& whole, const std::map<Variable, double>& shared_labels, std::vector<Variable>& labels)
    : tape(whole), uniform_part(Pass{.scope = Pass::Scope::once}) {
    std::vector<std::optional<std::uint32_t>> in_uniform_part;
    const auto hand_to_lanes = [&](std::uint32_t place) {
        if (in_uniform_part[place] && std::ranges::count(uniform_places, place) == 0) {
            uniform_places.push_back(place);
            uniform_part.assignments.push_back({{}, *in_uniform_part[place]});
        }
    };
    for (Tape::Instruction each : tape.instructions) {
        if (each.operation == Operation::variable && shared_labels.contains(each.variable)) {
            each = {.operation = Operation::constant, .value = shared_labels.at(each.variable)};
        }
        const bool is_leaf = each.operation <= Operation::variable;
        const bool is_uniform =
            is_leaf
                ? each.operation == Operation::constant || scope_of(each.variable) == Pass::Scope::once
                : std::ranges::all_of(each.operands, [&](auto place) { return in_uniform_part[place].has_value(); });
        in_uniform_part.emplace_back();
        if (is_uniform) {
            for (std::uint32_t& operand : each.operands) {
                operand = is_leaf ? 0 : *in_uniform_part[operand];
            }
            in_uniform_part.back() = uniform_part.instructions.size();
            uniform_part.instructions.push_back(each);
        } else if (!is_leaf) {
            std::ranges::for_each(each.operands, hand_to_lanes);
        } else if (is_label(each.variable) && std::ranges::count(labels, each.variable) == 0) {
            labels.push_back(each.variable);
        }
    }
    for (const Tape::Result& assignment : tape.assignments) {
        hand_to_lanes(assignment.place);
    }
    for (const auto& [target, place] : tape.sums) {
        hand_to_lanes(place);
        (target.kind == Kind::global ? global_sums : body_sums).push_back(target);
    }
}

LaneCode::LaneCode(std::span<const LanePass* const> passes, std::span<const Variable> labels, bool keeps_forces) {
    Compiler compiler(labels, *this);
    for (const LanePass* pass : passes) {
        compiler.add(*pass);
    }
    compiler.finish(keeps_forces);
}

}  // namespace brisk::cpu
