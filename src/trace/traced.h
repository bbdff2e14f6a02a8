#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace brisk {

/// A number type whose arithmetic writes C statements to the Trace in force, for CUDA and OpenCL alike.
class Traced {
public:
    /// The outcome of a comparison.
    struct Condition {
        std::string expression;
    };

    Traced() : Traced(0.0) {}
    Traced(double literal);  // NOLINT(google-explicit-constructor): formulas mix Reals with plain numbers

    /// A value that the surrounding kernel provides.
    static Traced input(std::string expression);
    /// Writes a variable of the C type `type`.
    static Traced define(std::string_view type, const std::string& expression);
    /// Gives `value` a place among the Trace's uniforms. Equal values share one, so that compilers see them as equal.
    static Traced uniform(double value);

    static bool is_single();

    const std::string& text() const { return text_; }

    friend Traced operator+(const Traced& a, const Traced& b) { return binary(a, '+', b); }
    friend Traced operator-(const Traced& a, const Traced& b) { return binary(a, '-', b); }
    friend Traced operator*(const Traced& a, const Traced& b) { return binary(a, '*', b); }
    friend Traced operator/(const Traced& a, const Traced& b) { return binary(a, '/', b); }
    friend Traced operator-(const Traced& a) { return define("-" + a.text_); }
    Traced& operator+=(const Traced& b) { return *this = *this + b; }
    Traced& operator-=(const Traced& b) { return *this = *this - b; }
    Traced& operator*=(const Traced& b) { return *this = *this * b; }

    friend Condition operator<(const Traced& a, const Traced& b) { return {a.text_ + " < " + b.text_}; }
    friend Condition operator<=(const Traced& a, const Traced& b) { return {a.text_ + " <= " + b.text_}; }
    friend Condition operator>(const Traced& a, const Traced& b) { return b < a; }
    friend Condition operator>=(const Traced& a, const Traced& b) { return b <= a; }
    friend Condition operator==(const Traced& a, const Traced& b) { return {a.text_ + " == " + b.text_}; }

    friend Traced select(const Condition& condition, const Traced& if_true, const Traced& if_false) {
        return define(condition.expression + " ? " + if_true.text_ + " : " + if_false.text_);
    }
    friend Traced min(const Traced& a, const Traced& b) { return call("fmin", a.text_ + ", " + b.text_); }
    friend Traced max(const Traced& a, const Traced& b) { return call("fmax", a.text_ + ", " + b.text_); }
    friend Traced abs(const Traced& a) { return call("fabs", a.text_); }
    friend Traced atan2(const Traced& y, const Traced& x) { return call("atan2", y.text_ + ", " + x.text_); }
    friend Traced cos(const Traced& a) { return call("cos", a.text_); }
    friend Traced erfc(const Traced& a) { return call("erfc", a.text_); }
    friend Traced exp(const Traced& a) { return call("exp", a.text_); }
    friend Traced floor(const Traced& a) { return call("floor", a.text_); }
    friend Traced log(const Traced& a) { return call("log", a.text_); }
    friend Traced rsqrt(const Traced& a) { return call("rsqrt", a.text_); }
    friend Traced sin(const Traced& a) { return call("sin", a.text_); }
    friend Traced sqrt(const Traced& a) { return call("sqrt", a.text_); }

private:
    static Traced define(const std::string& expression);
    static Traced binary(const Traced& a, char operation, const Traced& b);
    static Traced call(std::string_view function, const std::string& arguments);

    std::string text_;
};

/// Collects the statements of the Traced arithmetic that this thread does while it lives.
class Trace {
public:
    /// Values get the C type `type`, float or double. Uniforms are added to `uniforms` and read as
    /// `uniform_macro(index)`.
    Trace(std::string type, std::string uniform_macro, std::vector<double>& uniforms);
    Trace(const Trace&) = delete;
    Trace& operator=(const Trace&) = delete;
    ~Trace();

    /// Adds a line as it stands.
    void write(std::string_view line);
    const std::string& statements() const { return statements_; }

private:
    friend class Traced;

    std::string type_;
    std::string uniform_macro_;
    std::vector<double>& uniforms_;
    std::string statements_;
    int names_used_ = 0;
    Trace* outer_;
};

}  // namespace brisk
