#pragma once

#include <cmath>
#include <compare>

namespace brisk::test {

/// A number type for formulas that rounds every result to single precision.
struct Single {
    float value = 0;

    Single() = default;
    Single(double x) : value(static_cast<float>(x)) {}

    static constexpr bool is_single() { return true; }

    friend Single operator-(Single a) { return -a.value; }
    friend Single operator+(Single a, Single b) { return a.value + b.value; }
    friend Single operator-(Single a, Single b) { return a.value - b.value; }
    friend Single operator*(Single a, Single b) { return a.value * b.value; }
    friend Single operator/(Single a, Single b) { return a.value / b.value; }
    friend bool operator==(Single a, Single b) { return a.value == b.value; }
    friend std::partial_ordering operator<=>(Single a, Single b) { return a.value <=> b.value; }

    friend Single select(bool condition, Single if_true, Single if_false) { return condition ? if_true : if_false; }
    friend Single min(Single a, Single b) { return b < a ? b : a; }
    friend Single max(Single a, Single b) { return a < b ? b : a; }
    friend Single abs(Single x) { return std::abs(x.value); }
    friend Single floor(Single x) { return std::floor(x.value); }
    friend Single rsqrt(Single x) { return 1 / std::sqrt(x.value); }
    friend Single exp(Single x) { return std::exp(x.value); }
    friend Single log(Single x) { return std::log(x.value); }
    friend Single sin(Single x) { return std::sin(x.value); }
    friend Single cos(Single x) { return std::cos(x.value); }
    friend Single atan2(Single y, Single x) { return std::atan2(y.value, x.value); }
};

}  // namespace brisk::test
