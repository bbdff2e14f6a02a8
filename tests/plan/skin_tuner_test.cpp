#include "plan/skin_tuner.h"

#include <gtest/gtest.h>

#include <cmath>

namespace brisk {
namespace {

constexpr double cutoff = 2.5;

SkinTuner tuner_for(double speed, double build_over_step) {
    const State state{.velocities = {{0, 0, speed}, {speed / 2, 0, 0}}};
    return {cutoff, {build_over_step}, state, {.before_forces = {{all_atoms, Drift{0.005}}}}};
}

TEST(SkinTuner, FindsTheAnalyticOptimum) {
    // (c + s)^3 (1 + k/s) is least where 3 s^2 + 2 k s = k c.
    const double k = 3 * (2 * 5 * 0.005);
    const double best = (std::sqrt(k * k + 3 * k * cutoff) - k) / 3;
    EXPECT_NEAR(tuner_for(5, 3).skin(), best, 0.05 * best);
}

TEST(SkinTuner, StaysWithinItsBounds) {
    EXPECT_GT(tuner_for(0, 0).skin(), 0);
    EXPECT_LT(tuner_for(1e6, 100).skin(), SkinTuner::thickest_skin * cutoff);
}

TEST(SkinTuner, ThickensWhenListsDieYoung) {
    SkinTuner tuner = tuner_for(1, 3);
    const double before = tuner.skin();
    tuner.observe(20, 10);
    EXPECT_GT(tuner.skin(), 1.5 * before);
    EXPECT_NEAR(tuner.expected_life(), 2 * tuner.skin() / before, 1e-9);
}

TEST(SkinTuner, ThinsWhenNoListIsRebuilt) {
    SkinTuner tuner = tuner_for(5, 3);
    const double before = tuner.skin();
    tuner.observe(10000, 0);
    EXPECT_LT(tuner.skin(), before / 2);
}

}  // namespace
}  // namespace brisk
