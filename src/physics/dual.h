#pragma once

#include <compare>
#include <numbers>

#include "physics/number.h"

namespace brisk {

/// A number that carries its derivative through a formula.
struct Dual {
    double value = 0;
    double slope = 0;

    Dual() = default;
    Dual(double x, double derivative = 0) : value(x), slope(derivative) {}

    friend Dual operator-(Dual a) { return {-a.value, -a.slope}; }
    friend Dual operator+(Dual a, Dual b) { return {a.value + b.value, a.slope + b.slope}; }
    friend Dual operator-(Dual a, Dual b) { return {a.value - b.value, a.slope - b.slope}; }
    friend Dual operator*(Dual a, Dual b) { return {a.value * b.value, a.slope * b.value + a.value * b.slope}; }
    friend Dual operator/(Dual a, Dual b) {
        const double quotient = a.value / b.value;
        return {quotient, (a.slope - quotient * b.slope) / b.value};
    }
    friend bool operator==(Dual a, Dual b) { return a.value == b.value; }
    friend std::partial_ordering operator<=>(Dual a, Dual b) { return a.value <=> b.value; }

    friend Dual select(bool condition, Dual if_true, Dual if_false) { return condition ? if_true : if_false; }
    friend Dual min(Dual a, Dual b) { return b < a ? b : a; }
    friend Dual max(Dual a, Dual b) { return a < b ? b : a; }
    friend Dual abs(Dual x) { return x.value < 0 ? -x : x; }
    friend Dual floor(Dual x) { return std::floor(x.value); }
    friend Dual sqrt(Dual x) { return x.chain(std::sqrt(x.value), 0.5 / std::sqrt(x.value)); }
    friend Dual rsqrt(Dual x) { return 1.0 / sqrt(x); }
    friend Dual exp(Dual x) { return x.chain(std::exp(x.value), std::exp(x.value)); }
    friend Dual log(Dual x) { return x.chain(std::log(x.value), 1 / x.value); }
    friend Dual sin(Dual x) { return x.chain(std::sin(x.value), std::cos(x.value)); }
    friend Dual cos(Dual x) { return x.chain(std::cos(x.value), -std::sin(x.value)); }
    friend Dual atan2(Dual y, Dual x) {
        return {std::atan2(y.value, x.value),
                (x.value * y.slope - y.value * x.slope) / (square(x.value) + square(y.value))};
    }
    friend Dual erfc(Dual x) {
        return x.chain(std::erfc(x.value), -2 * std::numbers::inv_sqrtpi * std::exp(-square(x.value)));
    }

private:
    Dual chain(double outer_value, double outer_slope) const { return {outer_value, outer_slope * slope}; }
};

}  // namespace brisk
