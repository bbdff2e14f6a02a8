#include <gtest/gtest.h>

#include "plan/long_range/direct_sums.h"
#include "plan/long_range/long_range.h"
#include "support/frames.h"

namespace brisk::test {
namespace {

struct Outcome {
    LongRangeChoice choice;
    Frame frame;
};

Outcome sum_up(Sample sample, const CoulombSum& sum) {
    const LongRangeChoice choice = add_coulomb_sum(sample.system, sample.state, sum);
    return {choice, evaluate(sample)};
}

double rms_error(const Frame& frame, const std::vector<Vec3d>& exact) {
    double sum = 0;
    for (std::size_t atom = 0; atom < exact.size(); ++atom) {
        sum += squared_length(frame.forces[atom] - exact[atom]);
    }
    return std::sqrt(sum / static_cast<double>(exact.size()));
}

/// The reported errors must be within `tolerance` of the true ones.
void expect_honest_choice(const Sample& sample, const CoulombSum& sum, const std::vector<Vec3d>& exact,
                          double tolerance) {
    const double stated_error = rms_error(sum_up(sample, {sum.stated, false, SplittingWish::gaussian}).frame, exact);
    const Outcome outcome = sum_up(sample, sum);
    const double error = rms_error(outcome.frame, exact);
    EXPECT_LT(error, stated_error);
    const ForceErrors reported = outcome.choice.errors.value_or(ForceErrors{});
    EXPECT_NEAR(reported.chosen, error, tolerance * error) << outcome.choice.describe();
    EXPECT_NEAR(reported.stated, stated_error, tolerance * stated_error);
}

TEST(Choice, IsNoWorseThanTheStatedSumAndReportsBothErrors) {
    const Sample water = water_lattice(6, true);
    const std::vector<Vec3d> exact = ewald_sum(water).forces;
    for (const StatedEwald& stated :
         {StatedEwald{0.9, 1e-5, {16, 16, 16}, 4}, {0.9, 1e-3, {12, 12, 12}, 4}, {0.9, 1e-6, {20, 20, 20}, 6}}) {
        for (const MeshCosts& costs : {gpu_mesh_costs, cpu_mesh_costs}) {
            expect_honest_choice(water, {.stated = stated, .costs = costs}, exact, 0.05);
        }
    }
}

TEST(Choice, JudgesALargeSystemByBlocks) {
    Sample water = water_lattice(13, true);
    tilt(water, 0.93, -0.62, 0.31);
    const Frame exact = sum_up(water, {{1, 1e-8, {60, 60, 60}, 8}, false, SplittingWish::gaussian}).frame;
    expect_honest_choice(water, {{0.8, 1e-5, {35, 35, 35}, 4}}, exact.forces, 0.15);
}

TEST(Choice, MadeOnALatticeHoldsInDisorderAndInALargerBox) {
    const CoulombSum sum{{0.9, 1e-5, {16, 16, 16}, 4}};
    Sample liquid = water_lattice(6, true);
    liquid.state.box.lengths = 1.03 * liquid.state.box.lengths;
    for (Vec3d& position : liquid.state.positions) {
        position = 1.03 * position;
    }
    const std::vector<Vec3d> exact = ewald_sum(liquid).forces;
    Sample lattice = water_lattice(6, false);
    EXPECT_TRUE(add_coulomb_sum(lattice.system, lattice.state, sum).errors);
    lattice.state = liquid.state;
    EXPECT_LT(rms_error(evaluate(lattice), exact),
              rms_error(sum_up(liquid, {sum.stated, false, SplittingWish::gaussian}).frame, exact));
}

TEST(Choice, KeepsTheCutOffThatOtherLayersNeedAnyway) {
    Sample water = water_lattice(6, true);
    const CoulombSum sum{{0.9, 1e-5, {16, 16, 16}, 4}};
    const double alone = sum_up(water, sum).choice.cutoff;
    water.system.force_field.pair_layers.push_back({.form = Yukawa{}, .parameters = {{{1}}, {{1}}}, .cutoff = {{0.9}}});
    EXPECT_LT(alone, 0.75);
    EXPECT_GT(sum_up(water, sum).choice.cutoff, 0.8);
}

TEST(Choice, KeepsAStatedSumThatNoPolynomialMatches) {
    const CoulombSum sum{{0.6, 1e-10, {44, 44, 44}, 10}, false, SplittingWish::prolate};
    EXPECT_EQ(sum_up(water_lattice(4, true), sum).choice.describe(),
              "Gaussian splitting, cut-off 0.6, mesh of 45 x 45 x 45, support 10; at least as accurate as the stated "
              "settings");
}

}  // namespace
}  // namespace brisk::test
