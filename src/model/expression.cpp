#include "model/expression.h"

#include "model/operation.h"

namespace brisk {

Expression::Expression(double constant) : node_(std::make_shared<const Node>(Node{Operation::constant, constant})) {}

Expression::Expression(Variable variable)
    : node_(std::make_shared<const Node>(Node{Operation::variable, 0, variable})) {}

std::optional<double> Expression::constant() const {
    return node_->operation == Operation::constant ? std::optional(node_->value) : std::nullopt;
}

Expression Expression::make(Operation operation, const Expression& a, const Expression& b) {
    const std::optional<double> left = a.constant();
    const std::optional<double> right = b.constant();
    if (left && right) {
        return operate(operation, *left, *right, 0.0);
    }
    const bool adds = operation == Operation::add;
    const bool multiplies = operation == Operation::multiply;
    const bool divides = operation == Operation::divide;
    if (((adds || operation == Operation::subtract) && right == 0) || ((multiplies || divides) && right == 1) ||
        (multiplies && left == 0)) {
        return a;
    }
    if ((adds && left == 0) || (multiplies && (left == 1 || right == 0))) {
        return b;
    }
    return Expression(std::make_shared<const Node>(Node{operation, 0, {}, {a.node_, b.node_, b.node_}}));
}

Expression Expression::apply(Operation operation, const Expression& a, const Expression& b, const Expression& c) {
    return operation == Operation::choose ? select(a, b, c) : make(operation, a, b);
}

Expression select(const Expression& condition, const Expression& if_true, const Expression& if_false) {
    if (const std::optional<double> known = condition.constant()) {
        return *known != 0 ? if_true : if_false;
    }
    if (if_true.node_ == if_false.node_ || (if_true.constant() && if_true.constant() == if_false.constant())) {
        return if_true;
    }
    return Expression(std::make_shared<const Expression::Node>(
        Expression::Node{Operation::choose, 0, {}, {condition.node_, if_true.node_, if_false.node_}}));
}

}  // namespace brisk
