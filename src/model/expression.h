#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <optional>

#include "base/vec3.h"

namespace brisk {

/// Something that a program reads or writes. The index is an axis, a component or the number of a column.
struct Variable {
    enum class Kind : std::uint8_t {
        // Of an atom. Programs may write the first four.
        position,  ///< Of any one image, perhaps outside the box. A program must not make it jump to another.
        velocity,
        force,
        atom_column,
        image,  ///< The box vectors to add to `position` to unwrap it.
        mass,
        inverse_mass,
        charge,
        type,        ///< From zero.
        id,          ///< As in System::ids.
        membership,  ///< One if the atom has any bit of the GroupMask in `index`, else zero.
        // Of a body, or of an atom's body. It reads as zero for an atom in none.
        body_column,
        // Of the system. Programs may write the first three.
        global,  ///< An entry of State::coupling.
        origin,
        edge,  ///< lx, ly, lz, xy, xz, yz.
        step,
        /// These two are the Totals of the last forces without the constant terms. The virial takes in that of the
        /// constraints that have been held since. Reading them makes the pass's steps dearer.
        virial,
        potential_energy,
        /// Fresh for each step, index, and atom or body. Each run of four indices costs one draw.
        uniform_noise,
        normal_noise,
    };

    Kind kind{};
    std::uint32_t index = 0;

    auto operator<=>(const Variable&) const = default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 errs
};

/// Comparisons give one or zero, and `choose` takes anything but zero as true.
enum class Operation : std::uint8_t {
    constant,
    variable,
    negate,
    abs,
    floor,
    sqrt,
    exp,
    log,
    sin,
    cos,
    erfc,
    add,
    subtract,
    multiply,
    divide,
    min,
    max,
    atan2,
    less,
    less_or_equal,
    equal,
    choose,
};

/// A number type whose arithmetic is only noted down, so any formula can become part of a StepProgram. Constants are
/// folded, and so are sums with zero and products with zero or one.
class Expression {
public:
    struct Node;

    Expression() : Expression(0.0) {}
    Expression(double constant);  // NOLINT(google-explicit-constructor): formulas mix Reals with plain numbers
    explicit Expression(Variable variable);

    const Node& node() const { return *node_; }
    std::optional<double> constant() const;
    bool is(const Expression& other) const { return node_ == other.node_; }

    /// Any operation but `constant` and `variable`. It ignores surplus operands.
    static Expression apply(Operation operation, const Expression& a, const Expression& b, const Expression& c);

    friend Expression operator+(const Expression& a, const Expression& b) { return make(Operation::add, a, b); }
    friend Expression operator-(const Expression& a, const Expression& b) { return make(Operation::subtract, a, b); }
    friend Expression operator*(const Expression& a, const Expression& b) { return make(Operation::multiply, a, b); }
    friend Expression operator/(const Expression& a, const Expression& b) { return make(Operation::divide, a, b); }
    friend Expression operator-(const Expression& a) { return make(Operation::negate, a, a); }
    Expression& operator+=(const Expression& b) { return *this = *this + b; }
    Expression& operator-=(const Expression& b) { return *this = *this - b; }
    Expression& operator*=(const Expression& b) { return *this = *this * b; }

    friend Expression operator<(const Expression& a, const Expression& b) { return make(Operation::less, a, b); }
    friend Expression operator<=(const Expression& a, const Expression& b) {
        return make(Operation::less_or_equal, a, b);
    }
    friend Expression operator>(const Expression& a, const Expression& b) { return b < a; }
    friend Expression operator>=(const Expression& a, const Expression& b) { return b <= a; }
    friend Expression operator==(const Expression& a, const Expression& b) { return make(Operation::equal, a, b); }
    friend Expression select(const Expression& condition, const Expression& if_true, const Expression& if_false);

    friend Expression min(const Expression& a, const Expression& b) { return make(Operation::min, a, b); }
    friend Expression max(const Expression& a, const Expression& b) { return make(Operation::max, a, b); }
    friend Expression atan2(const Expression& y, const Expression& x) { return make(Operation::atan2, y, x); }
    friend Expression abs(const Expression& a) { return make(Operation::abs, a, a); }
    friend Expression cos(const Expression& a) { return make(Operation::cos, a, a); }
    friend Expression erfc(const Expression& a) { return make(Operation::erfc, a, a); }
    friend Expression exp(const Expression& a) { return make(Operation::exp, a, a); }
    friend Expression floor(const Expression& a) { return make(Operation::floor, a, a); }
    friend Expression log(const Expression& a) { return make(Operation::log, a, a); }
    friend Expression sin(const Expression& a) { return make(Operation::sin, a, a); }
    friend Expression sqrt(const Expression& a) { return make(Operation::sqrt, a, a); }
    friend Expression rsqrt(const Expression& a) { return 1.0 / sqrt(a); }

private:
    explicit Expression(std::shared_ptr<const Node> node) : node_(std::move(node)) {}
    /// An operation on one operand gets it twice.
    static Expression make(Operation operation, const Expression& a, const Expression& b);

    std::shared_ptr<const Node> node_;
};

struct Expression::Node {
    Operation operation;
    double value = 0;
    Variable variable;
    std::shared_ptr<const Node> operands[3];
};

/// The three variables of a kind from `first` on.
inline Vec3<Expression> vector_of(Variable::Kind kind, std::uint32_t first = 0) {
    return {Expression({kind, first}), Expression({kind, first + 1}), Expression({kind, first + 2})};
}

}  // namespace brisk
