#include "trace/traced.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

namespace brisk {
namespace {

thread_local Trace* innermost_trace = nullptr;

Trace& current_trace() {
    if (innermost_trace == nullptr) {
        throw std::logic_error("Traced arithmetic outside a Trace");
    }
    return *innermost_trace;
}

std::string spell(double literal) {
    if (std::isfinite(literal)) {
        return fmt::format("{:.17e}", literal);
    }
    return std::isnan(literal) ? "NAN" : literal > 0 ? "INFINITY" : "-INFINITY";
}

}  // namespace

Traced::Traced(double literal) : text_(fmt::format("({}){}", current_trace().type_, spell(literal))) {}

Traced Traced::input(std::string expression) {
    Traced value;
    value.text_ = std::move(expression);
    return value;
}

Traced Traced::uniform(double value) {
    Trace& trace = current_trace();
    std::vector<double>& uniforms = trace.uniforms_;
    const auto index = std::ranges::find(uniforms, value) - uniforms.begin();
    if (index == std::ssize(uniforms)) {
        uniforms.push_back(value);
    }
    return input(fmt::format("{}({})", trace.uniform_macro_, index));
}

bool Traced::is_single() { return current_trace().type_ == "float"; }

Traced Traced::define(const std::string& expression) { return define(current_trace().type_, expression); }

Traced Traced::define(std::string_view type, const std::string& expression) {
    Trace& trace = current_trace();
    std::string name = fmt::format("t{}", trace.names_used_++);
    trace.write(fmt::format("const {} {} = {};", type, name, expression));
    return input(std::move(name));
}

Traced Traced::binary(const Traced& a, char operation, const Traced& b) {
    return define(fmt::format("{} {} {}", a.text_, operation, b.text_));
}

Traced Traced::call(std::string_view function, const std::string& arguments) {
    return define(fmt::format("{}({})", function, arguments));
}

Trace::Trace(std::string type, std::string uniform_macro, std::vector<double>& uniforms)
    : type_(std::move(type)),
      uniform_macro_(std::move(uniform_macro)),
      uniforms_(uniforms),
      outer_(std::exchange(innermost_trace, this)) {}

Trace::~Trace() { innermost_trace = outer_; }

void Trace::write(std::string_view line) { statements_ += fmt::format("    {}\n", line); }

}  // namespace brisk
