#include "frontend/lammps/script/condition.h"

#include <fmt/core.h>

#include <optional>

#include "base/error.h"
#include "base/text.h"
#include "frontend/lammps/formula/operators.h"

namespace brisk::lammps {
namespace {

struct Operand {
    std::optional<double> number;
    std::string_view word;
};

class ConditionParser {
public:
    explicit ConditionParser(std::string_view text) : text_(text), rest_(text) {}

    bool evaluate() {
        const double value = number_of(expression(0));
        if (!trimmed(rest_).empty()) {
            fail(fmt::format("\"{}\" is left over", trimmed(rest_)));
        }
        return value != 0;
    }

private:
    Operand expression(int weakest) {
        Operand left = operand();
        while (const BinaryOperator* op = operator_at(rest_ = trimmed(rest_))) {
            if (op->strength > comparison_strength) {
                fail("it cannot do arithmetic; put that inside $(...)");
            }
            if (op->strength < weakest) {
                break;
            }
            rest_.remove_prefix(op->name.size());
            const Operand right = expression(op->strength + 1);
            if (!left.number && !right.number && (op->name == "==" || op->name == "!=")) {
                left = {(left.word == right.word) == (op->name == "==") ? 1 : 0};
            } else {
                left = {op->apply(number_of(left), number_of(right))};
            }
        }
        return left;
    }

    Operand operand() {
        if (++depth_ > deepest_formula) {
            fail("it nests too deeply");
        }
        Operand result;
        if (accept('!')) {
            result = {number_of(operand()) == 0 ? 1 : 0};
        } else if (accept('(')) {
            result = expression(0);
            if (!accept(')')) {
                fail("a parenthesis is not closed");
            }
        } else {
            const std::string_view word = rest_.substr(0, rest_.find_first_of(" \t\n()<>=!&|"));
            if (word.empty()) {
                fail("a value is missing");
            }
            rest_.remove_prefix(word.size());
            result = {parse_real(word), word};
        }
        --depth_;
        return result;
    }

    bool accept(char symbol) { return take_symbol(rest_, symbol); }

    double number_of(const Operand& value) const {
        if (!value.number) {
            fail(
                fmt::format("\"{}\" is not a number; a word can only be compared with another, by == or !=, and "
                            "arithmetic belongs inside $(...)",
                            value.word));
        }
        return *value.number;
    }

    [[noreturn]] void fail(std::string_view problem) const {
        throw Error(fmt::format("in the condition \"{}\": {}", text_, problem));
    }

    std::string_view text_, rest_;
    int depth_ = 0;
};

}  // namespace

bool condition_holds(std::string_view condition) { return ConditionParser(condition).evaluate(); }

}  // namespace brisk::lammps
