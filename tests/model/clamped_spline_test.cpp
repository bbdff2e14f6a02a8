#include <gtest/gtest.h>

#include <algorithm>

#include "model/clamped_spline.h"

namespace brisk::test {

namespace {

TEST(ClampedSpline, ReproducesACubicOnAnUnevenGrid) {
    const auto value = [](double x) { return polynomial(x, 1.0, -2.0, 0.5, 3.0); };
    const auto slope = [](double x) { return polynomial(x, -2.0, 1.0, 9.0); };
    for (const std::vector<double>& grid : {std::vector{0.0, 2.0}, {0.0, 0.1, 0.15, 1.0, 1.7, 2.0}}) {
        std::vector<double> values(grid.size());
        std::ranges::transform(grid, values.begin(), value);
        const ClampedSpline spline(grid, values, slope(0), slope(2));
        for (const double x : {-0.1, 0.0, 0.12, 1.0, 1.3, 2.0, 2.1}) {
            EXPECT_NEAR(spline(x).value, value(x), 1e-12);
            EXPECT_NEAR(spline(x).slope, slope(x), 1e-11);
        }
    }
}

}  // namespace

}  // namespace brisk::test
