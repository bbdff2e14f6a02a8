#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "base/text.h"
#include "frontend/lammps/formula/function.h"
#include "frontend/lammps/formula/operators.h"
#include "frontend/lammps/formula/snapshot.h"
#include "frontend/lammps/formula/traced.h"
#include "frontend/lammps/output/thermo_keywords.h"

namespace brisk::lammps {
namespace {

constexpr int most_operators = 2000;

/// The LAMMPS release whose behaviour Brisk follows, as the constant "version" gives it.
constexpr double followed_version = 20250722;

constexpr std::pair<std::string_view, double> constants[] = {{"PI", std::numbers::pi},
                                                             {"version", followed_version},
                                                             {"yes", 1},
                                                             {"no", 0},
                                                             {"on", 1},
                                                             {"off", 0},
                                                             {"true", 1},
                                                             {"false", 0}};

const FunctionTable& all_functions() {
    static const FunctionTable functions = [] {
        FunctionTable all;
        for (const auto family : {math_functions, group_functions, special_functions}) {
            std::ranges::move(family(), std::back_inserter(all));
        }
        return all;
    }();
    return functions;
}

/// Names the innermost formula that is wrong; the formulas around it pass it on unchanged.
class FormulaError : public Error {
public:
    using Error::Error;
};

[[noreturn]] void fail_unknown(std::string_view kind, std::string_view name, std::span<const std::string_view> names,
                               std::string_view fallback = {}) {
    const std::string advice = nearest_name(name, names) ? suggest_name(name, names) : std::string(fallback);
    throw Error(fmt::format("unknown or unsupported {} \"{}\"{}{}", kind, name, advice.empty() ? "" : "; ", advice));
}

template <class... Operand>
std::vector<Quantity> list_of(Operand... operands) {
    std::vector<Quantity> list;
    (list.push_back(std::move(operands)), ...);
    return list;
}

class Parser {
public:
    Parser(const Scope& scope, std::string_view text) : scope_(scope), rest_(text) {}

    Quantity parse() {
        Quantity result = expression(0);
        if (!rest_.empty()) {
            throw Error(fmt::format("an operator is missing before \"{}\"", rest_));
        }
        return result;
    }

private:
    Quantity expression(int weakest) {
        Quantity left = operand();
        for (const BinaryOperator* op = nullptr; (op = operator_at(rest_ = trimmed(rest_))) != nullptr;) {
            if (op->strength < weakest) {
                break;
            }
            if (++operators_ > most_operators) {
                throw Error(fmt::format("it has over {} operators", most_operators));
            }
            rest_.remove_prefix(op->name.size());
            Quantity right = expression(op->strength + 1);
            left = combine(op->name, list_of(std::move(left), std::move(right)),
                           {[op](const Operands& x, const Snapshot&) { return op->apply(x[0], x[1]); },
                            [op](const TracedOperands& x, Program&) { return op->express(x[0], x[1]); }, true});
        }
        return left;
    }

    Quantity operand() {
        if (++scope_.depth > deepest_formula) {
            throw Error(fmt::format("it nests more than {} deep", deepest_formula));
        }
        const std::string_view text = rest_;
        Quantity result = signed_operand();
        complete_expression(result, trimmed(text.substr(0, text.size() - rest_.size())), scope_.owner);
        --scope_.depth;
        if (result.shape != Shape::scalar && result.shape != scope_.shape) {
            throw Error(result.shape == Shape::per_atom
                            ? "it has a value for each atom where one value is needed; pick an atom, as in x[1], or "
                              "use compute reduce"
                            : "it has a vector where one value is needed; pick an element with [1], or use sum()");
        }
        return result;
    }

    Quantity signed_operand() {
        if (accept('-')) {
            return combine("-", list_of(operand()), pure([](const auto& x) { return -x[0]; }));
        }
        if (accept('!')) {
            return combine("!", list_of(operand()), pure([](const auto& x) { return x[0] == 0.0; }));
        }
        if (accept('+')) {
            return operand();
        }
        if (accept('(')) {
            Quantity inner = expression(0);
            if (!accept(')')) {
                throw Error(rest_.empty() ? "a parenthesis is not closed"
                                          : fmt::format("an operator or \")\" is missing before \"{}\"", rest_));
            }
            return inner;
        }
        if (accept('[')) {
            return vector_quantity(compile_scalars(take_list(']')));
        }
        if (rest_.empty()) {
            throw Error("it ends where a value is needed");
        }
        if (is_digit(rest_[0]) || rest_[0] == '.') {
            return number();
        }
        if (rest_[0] == '$') {
            throw Error("a $ inside quotes or $(...) is not replaced; write v_name instead");
        }
        if (!is_letter(rest_[0])) {
            throw Error(fmt::format("a value is missing before \"{}\"", rest_));
        }
        return named(take_while(is_name_character));
    }

    Quantity number() {
        char previous = 0;
        const std::string_view token = take_while([&](char c) {
            const bool after_exponent = std::string_view("eEdD").find(std::exchange(previous, c)) != std::string::npos;
            return is_name_character(c) || c == '.' || (after_exponent && (c == '+' || c == '-'));
        });
        const std::optional<double> value = parse_real(token);
        if (!value) {
            throw Error(fmt::format("\"{}\" is not a number", token));
        }
        return constant(*value);
    }

    Quantity named(std::string_view name) {
        if (accept('(')) {
            return call(name, take_list(')'));
        }
        std::vector<std::string_view> bracketed;
        while (accept('[')) {
            std::ranges::copy(take_list(']'), std::back_inserter(bracketed));
        }
        std::vector<Quantity> indices = compile_scalars(bracketed);
        if (is_reference(name)) {
            return compile_reference(scope_, name, indices);
        }
        if (std::optional<Quantity> property = atom_property(scope_.job, name); property && indices.size() <= 1) {
            return indices.empty() ? std::move(*property) : of_atom(std::move(*property), std::move(indices[0]));
        }
        if (!indices.empty()) {
            throw Error(fmt::format("\"{}\" does not take this index", name));
        }
        for (const auto& [known, value] : constants) {
            if (known == name) {
                return constant(value);
            }
        }
        if (const ThermoKeyword* keyword = find_thermo_keyword(name)) {
            Quantity quantity = keyword->compile(scope_);
            trace_keyword(quantity, name);
            return quantity;
        }
        fail_unknown("name", name, thermo_keyword_names(), fmt::format("a variable is written v_{}", name));
    }

    Quantity call(std::string_view name, std::vector<std::string_view> arguments) const {
        std::vector<std::string_view> names;
        for (const Function& function : all_functions()) {
            if (function.name != name) {
                names.push_back(function.name);
            } else if (arguments.size() < function.least_arguments || arguments.size() > function.most_arguments) {
                const bool fixed = function.least_arguments == function.most_arguments;
                throw Error(fmt::format("{}() takes {}{} argument(s), not {}", name, function.least_arguments,
                                        fixed ? "" : fmt::format(" to {}", function.most_arguments), arguments.size()));
            } else {
                return function.compile({scope_, function.name, std::move(arguments)});
            }
        }
        fail_unknown("function", name, names);
    }

    std::vector<Quantity> compile_scalars(std::span<const std::string_view> texts) const {
        Scope scalar_scope = scope_;
        scalar_scope.shape = Shape::scalar;
        std::vector<Quantity> scalars;
        for (const std::string_view text : texts) {
            scalars.push_back(compile_formula(scalar_scope, text));
        }
        return scalars;
    }

    /// Takes what stands between commas, up to the bracket that closes the one just taken.
    std::vector<std::string_view> take_list(char closing) {
        std::vector<std::string_view> items;
        do {
            int depth = 0;
            items.push_back(trimmed(take_while([&](char c) {
                depth += static_cast<int>(c == '(' || c == '[') - static_cast<int>(c == ')' || c == ']');
                return depth > 0 || (depth == 0 && c != ',');
            })));
        } while (accept(','));
        if (!accept(closing)) {
            throw Error(fmt::format("a \"{}\" is missing", closing));
        }
        return items;
    }

    template <class Predicate>
    std::string_view take_while(Predicate belongs) {
        std::size_t length = 0;
        while (length < rest_.size() && belongs(rest_[length])) {
            ++length;
        }
        const std::string_view taken = rest_.substr(0, length);
        rest_.remove_prefix(length);
        return taken;
    }

    bool accept(char symbol) { return take_symbol(rest_, symbol); }

    Scope scope_;
    std::string_view rest_;
    int operators_ = 0;
};

}  // namespace

Scope Scope::inside(std::string_view reference, Shape wanted) const {
    for (const Scope* outer = this; outer != nullptr; outer = outer->parent) {
        if (outer->owner == reference) {
            throw Error(fmt::format("{} depends on itself", reference));
        }
    }
    return {job, wanted, depth + 1, this, reference};
}

Quantity compile_formula(const Scope& scope, std::string_view text) {
    try {
        return Parser(scope, text).parse();
    } catch (const FormulaError&) {
        throw;
    } catch (const Error& error) {
        const std::string owner = scope.owner.empty() ? "" : fmt::format(" of {}", scope.owner);
        throw FormulaError(fmt::format("in the formula \"{:.100}\"{}: {:.300}", text, owner, error.what()));
    }
}

double evaluate_now(Job& job, std::string_view formula) {
    const Quantity quantity = compile_formula({job}, formula);
    return quantity.scalar(snapshot_now(job, quantity.needs));
}

Quantity take_number_or_variable(Job& job, Words& words, std::string_view what, Shape shape) {
    return words.peek().starts_with("v_") ? compile_formula({job, shape}, words.word(what))
                                          : constant(words.real(what));
}

}  // namespace brisk::lammps
