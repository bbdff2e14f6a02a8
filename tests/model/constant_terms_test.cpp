#include <numbers>

#include <gtest/gtest.h>

#include "model/constant_terms.h"
#include "model/pair_layer_builder.h"
#include "support/samples.h"

namespace brisk::test {

namespace {

using std::numbers::pi;

Totals constant_totals(const Sample& sample) {
    Frame frame{.state = sample.state};
    ConstantTerms(sample.system).add_to(frame, {.totals = true});
    return frame.totals;
}

/// For one atom of a fluid at fluid_density.
double tail_energy(PairForm form, std::span<const double> parameters, double cutoff) {
    Sample sample = fcc_crystal({1, 1, 1});
    sample.system.force_field.pair_layers = {uniform_layer(form, parameters, {cutoff})};
    sample.system.force_field.pair_layers[0].has_tail_correction = true;
    return constant_totals(sample).tail_correction / 4;
}

TEST(TailCorrection, IsTheTextbookOneForLennardJonesWhateverTheModifier) {
    Sample sample = fcc_crystal({2, 2, 2});
    sample.system.force_field.pair_layers[0].has_tail_correction = true;
    const Totals totals = constant_totals(sample);
    const double x = 1 / cube(fluid_cutoff);
    EXPECT_NEAR(totals.van_der_waals / 32, 8 * pi / 3 * fluid_density * (cube(x) / 3 - x), 1e-12);
    EXPECT_NEAR(totals.virial.yy / sample.state.box.volume(),
                16 * pi / 3 * square(fluid_density) * (2 * cube(x) / 3 - x), 1e-12);
    EXPECT_EQ(totals.virial.xy, 0);
}

TEST(TailCorrection, IntegratesFractionalPowersAndExponentials) {
    const double mie = Mie::depth_factor(10.5, 4.5) * (std::pow(2, -7.5) / 7.5 - std::pow(2, -1.5) / 1.5);
    EXPECT_NEAR(tail_energy(Mie{}, flatten(Mie::prepare(1, 1, 10.5, 4.5)), 2), 2 * pi * fluid_density * mie, 1e-10);
    const double yukawa = std::exp(-3.0) * (3.0 + 1) / square(1.5);
    EXPECT_NEAR(tail_energy(Yukawa{}, flatten(Yukawa::prepare(1.5, 1)), 2), 2 * pi * fluid_density * yukawa, 1e-9);
}

TEST(SelfEnergy, OfEwaldAndOfAReactionField) {
    Sample sample = make_sample(cubic_box(9), {{1, 1, 1}, {5, 5, 5}});
    sample.system.charges = {1, -2};
    sample.system.force_field.coulomb_constant = 3;
    PairLayer& layer = sample.system.force_field.pair_layers[0];

    layer = uniform_layer(Ewald{}, flatten(Ewald::prepare(0.4)), {2});
    EXPECT_EQ(constant_totals(sample).coulomb, 0);
    layer.has_self_energy = true;
    EXPECT_NEAR(constant_totals(sample).coulomb, -3 * 5 * 0.4 / std::sqrt(pi), 1e-14);

    layer = uniform_layer(ReactionField{}, flatten(ReactionField::prepare(0, {2})), {2});
    layer.has_self_energy = true;
    EXPECT_NEAR(constant_totals(sample).coulomb, -3 * 5 * 0.75 / 2, 1e-14);
}

}  // namespace

}  // namespace brisk::test
