#include <gtest/gtest.h>

#include "model/pair_layer_builder.h"

namespace brisk::test {

namespace {

TEST(PairLayerBuilder, KeepsOneNumberForAColumnThatNeverDiffers) {
    PairLayerBuilder builder(3, Yukawa{});
    builder.set(0, 0, flatten(Yukawa::prepare(2, 5)), {3});
    builder.set(0, 2, flatten(Yukawa::prepare(2, 7)), {4});
    builder.set(1, 1, flatten(Yukawa::prepare(9, 9)), {0});
    const PairLayer layer = std::move(builder).finish();

    EXPECT_EQ(layer.parameters[0].values, std::vector<double>{2});
    EXPECT_EQ(layer.parameters[1].values, (std::vector<double>{5, 5, 7, 5, 5, 5, 7, 5, 5}));
    EXPECT_EQ(layer.cutoff.values, (std::vector<double>{3, 0, 4, 0, 0, 0, 4, 0, 0}));
}

TEST(PairLayerBuilder, DerivesTheModifierForEachPair) {
    PairLayerBuilder builder(2, LennardJones{}, PotentialShift{});
    builder.set(0, 0, flatten(LennardJones::prepare(1, 1)), {2});
    builder.set(0, 1, flatten(LennardJones::prepare(3, 1)), {std::pow(2, 1.0 / 6)});
    const PairLayer layer = std::move(builder).finish();

    EXPECT_NEAR(layer.modifier_parameters[0][0], 4 * (1.0 / 4096 - 1.0 / 64), 1e-15);
    EXPECT_NEAR(layer.modifier_parameters[0][2], -3, 1e-14);
}

TEST(PairLayerBuilder, ALayerWithNoPairsHasAllItsColumns) {
    const PairLayer layer = PairLayerBuilder(4, Morse{}, ForceSwitch{}).finish();
    EXPECT_EQ(layer.parameters.size(), parameter_count<Morse>);
    EXPECT_EQ(layer.modifier_parameters.size(), parameter_count<ForceSwitch>);
    EXPECT_EQ(layer.cutoff.values, std::vector<double>{0});
}

}  // namespace

}  // namespace brisk::test
