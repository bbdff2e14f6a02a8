#include "io/number_format.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstdio>
#include <random>

#include "base/error.h"
#include "base/text.h"

namespace brisk {
namespace {

std::string printed(const std::string& format, double value) {
    std::array<char, 512> buffer{};
    std::snprintf(buffer.data(), buffer.size(), format.c_str(), value);
    return buffer.data();
}

TEST(NumberFormat, GeneralFormatEqualsPrintfOnRandomValuesTiesAndPowersOfTen) {
    std::mt19937_64 random(5);
    std::uniform_real_distribution<double> exponent(-7, 15);
    for (int precision = 0; precision <= 17; ++precision) {
        const std::string text = "%." + std::to_string(precision) + 'g';
        const NumberFormat format(text);
        for (int sample = 0; sample < 2000; ++sample) {
            const double any = std::pow(10, exponent(random));
            const double power = std::pow(10, std::round(exponent(random)));
            const double tie = power * (static_cast<double>(random() % 2'000'000) + 0.5);
            for (const double value : {any, -any, power, std::nextafter(power, 0), power * 0.9999995, tie, 0.0}) {
                ASSERT_EQ(format(value), printed(text, value)) << text;
            }
        }
    }
}

RC_GTEST_PROP(NumberFormat, EqualsPrintfWithFlagsAndWidths, (double value)) {
    const std::string format = "<%" + *rc::gen::element<std::string>("", "-", "+", " -", "0", "#") +
                               *rc::gen::element<std::string>("", "3", "20") +
                               *rc::gen::element<std::string>("", ".0", ".4", ".15") +
                               *rc::gen::elementOf(std::string("efgEG")) + "%%>";
    RC_ASSERT(NumberFormat(format)(value) == printed(format, value));
}

TEST(NumberFormat, WritesWholeNumbersAndWords) {
    EXPECT_EQ(NumberFormat("%6d ")(-42), "   -42 ");
    EXPECT_EQ(NumberFormat("%05ld")(42), "00042");
    EXPECT_EQ(NumberFormat("%d")(0x1p40), "1099511627776");
    std::string text;
    NumberFormat("%-4s|").append(text, "Ar");
    EXPECT_EQ(text, "Ar  |");
}

TEST(NumberFormat, RefusesAllButOneSafeConversion) {
    for (const char* format : {"", "plain", "%", "%n", "%p", "%*d", "%g %g", "%99999f", "%.999f"}) {
        EXPECT_THROW(NumberFormat{format}, Error) << format;
    }
}

RC_GTEST_PROP(AppendExact, ReadsBackAsTheSameNumber, (std::uint64_t bits, double moderate)) {
    for (const double value : {std::bit_cast<double>(bits * 0x9e3779b97f4a7c15), moderate / 1e9}) {
        RC_PRE(std::isfinite(value));
        std::string text;
        append_exact(text, value);
        RC_ASSERT(parse_real(text).value() == value);
    }
}

}  // namespace
}  // namespace brisk
