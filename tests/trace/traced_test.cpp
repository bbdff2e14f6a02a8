#include "trace/traced.h"

#include <gmock/gmock.h>

#include <limits>

#include "physics/number.h"

namespace brisk {
namespace {

using testing::ElementsAre;

TEST(Traced, WritesOneStatementAnOperation) {
    std::vector<double> uniforms;
    const Trace trace("float", "u", uniforms);
    const Traced x = Traced::input("x");
    const Traced root = sqrt(x);
    const Traced result = select(x < 2.0, root, x);
    EXPECT_EQ(result.text(), "t1");
    EXPECT_EQ(trace.statements(),
              "    const float t0 = sqrt(x);\n"
              "    const float t1 = x < (float)2.00000000000000000e+00 ? t0 : x;\n");
}

TEST(Traced, UniformsStayOutOfTheText) {
    std::vector<double> uniforms{7};
    const Trace trace("double", "u", uniforms);
    const auto step = uniform<Traced>(0.25);
    EXPECT_EQ(step.text(), "u(1)");
    EXPECT_EQ(uniform<Traced>(7).text(), "u(0)");
    EXPECT_THAT(uniforms, ElementsAre(7, 0.25));
}

TEST(Traced, LiteralsKeepEveryBit) {
    std::vector<double> uniforms;
    const Trace trace("double", "u", uniforms);
    EXPECT_EQ(std::stod(Traced(1.0 / 3).text().substr(std::string("(double)").size())), 1.0 / 3);
    EXPECT_EQ(Traced(std::numeric_limits<double>::quiet_NaN()).text(), "(double)NAN");
}

TEST(Traced, KnowsItsPrecision) {
    std::vector<double> uniforms;
    const Trace outer("double", "u", uniforms);
    {
        const Trace inner("float", "u", uniforms);
        EXPECT_TRUE(is_single<Traced>());
    }
    EXPECT_FALSE(is_single<Traced>());
}

}  // namespace
}  // namespace brisk
