#include "base/text.h"

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <array>
#include <bit>
#include <cmath>

namespace brisk {
namespace {

TEST(ParseReal, TakesTheUsualSpellings) {
    EXPECT_EQ(parse_real("1.5"), 1.5);
    EXPECT_EQ(parse_real("+.5"), 0.5);
    EXPECT_EQ(parse_real("-3."), -3.0);
    EXPECT_EQ(parse_real("2E+2"), 200.0);
    EXPECT_EQ(parse_real("1.0D-01"), 0.1);
    EXPECT_EQ(parse_real("1d3"), 1000.0);
    EXPECT_EQ(parse_real("1e-400"), 0.0);
}

TEST(ParseReal, NeedsTheWholeTokenAndAFiniteValue) {
    for (const char* token :
         {"", "+", "-", ".", "1,5", "1.5x", "1e", "1d", "1d2d3", "+-1", " 1", "0x10", "nan", "inf", "1e999"}) {
        EXPECT_EQ(parse_real(token), std::nullopt) << token;
    }
}

RC_GTEST_PROP(ParseReal, ReadsBackEveryFiniteDouble, (std::uint64_t bits)) {
    const auto value = std::bit_cast<double>(bits * 0x9e3779b97f4a7c15);
    RC_PRE(std::isfinite(value));
    RC_ASSERT(parse_real(fmt::format("{}", value)).value() == value);
}

TEST(ParseInteger, CoversSixtyFourBitsAndNothingElse) {
    EXPECT_EQ(parse_integer("+7"), 7);
    EXPECT_EQ(parse_integer("-9223372036854775807"), -9223372036854775807);
    for (const char* token : {"", "9223372036854775808", "1.0", "1e3", "12a"}) {
        EXPECT_EQ(parse_integer(token), std::nullopt) << token;
    }
}

TEST(UndoTypography, GivesAsciiAndLeavesOtherLettersAlone) {
    std::string text = "\ufeffprint\u00a0\u201c\u22121 \u00c5\u201d";
    undo_typography(text);
    EXPECT_EQ(text, "print \"-1 \u00c5\"");
}

TEST(NearestName, FindsTyposButNotOtherShortNames) {
    constexpr std::array<std::string_view, 4> names{"nve", "velocity", "thermo", "thermo_style"};
    EXPECT_EQ(nearest_name("velocty", names), "velocity");
    EXPECT_EQ(nearest_name("thermo_sytle", names), "thermo_style");
    EXPECT_EQ(nearest_name("NVE", names), "nve");
    EXPECT_EQ(nearest_name("nvt", names), std::nullopt);
}

}  // namespace
}  // namespace brisk
