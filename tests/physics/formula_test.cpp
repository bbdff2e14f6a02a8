#include <gtest/gtest.h>

#include "model/pair_layer_builder.h"
#include "model/tables.h"

namespace brisk::test {

namespace {

struct UniformSource {
    SplinePieces pieces;

    static double load(const PairColumn& column) { return column[0]; }
    Cubic<double> piece(double index) const { return pieces.at(static_cast<std::size_t>(index)); }
};

PairTerm<double> term_at(const PairLayer& layer, double r, std::optional<double> special_scale = {},
                         const UniformSource& source = {}) {
    return evaluate_layer(layer, Distance<double>::from_squared(r * r), source, special_scale);
}

constexpr Range switched_range{.cutoff = 2.2, .inner = 1.5};

PairLayer morse(std::optional<PairModifier> modifier) {
    return uniform_layer(Morse{}, flatten(Morse::prepare(1, 2, 1.1)), switched_range, modifier);
}

TEST(Modifiers, BringAnyFormToZeroAtTheCutOff) {
    for (const PairModifier& modifier : {PairModifier(PotentialShift{}),
                                         {ShiftedForce{}},
                                         {ForceSwitch{}},
                                         {PotentialSwitch{}},
                                         {CharmmSwitch{}},
                                         {CubicEnding{true}}}) {
        const PairTerm<double> end = term_at(morse(modifier), switched_range.cutoff);
        EXPECT_NEAR(end.energy, 0, 1e-14) << modifier.index();
        const bool changes_force = std::visit([](auto kind) { return kind.changes_force; }, modifier);
        EXPECT_NEAR(end.force_over_r, changes_force ? 0 : term_at(morse({}), switched_range.cutoff).force_over_r, 1e-14)
            << modifier.index();
    }
}

TEST(Modifiers, SwitchesLeaveTheInnerForceAloneAndJoinIt) {
    for (const PairModifier& modifier :
         {PairModifier(ForceSwitch{}), {PotentialSwitch{}}, {CharmmSwitch{}}, {CubicEnding{}}}) {
        const PairLayer layer = morse(modifier);
        EXPECT_DOUBLE_EQ(term_at(layer, 1.3).force_over_r, term_at(morse({}), 1.3).force_over_r) << modifier.index();
        const PairTerm<double> inside = term_at(layer, switched_range.inner - 1e-9);
        const PairTerm<double> outside = term_at(layer, switched_range.inner + 1e-9);
        EXPECT_NEAR(inside.energy, outside.energy, 1e-7) << modifier.index();
        EXPECT_NEAR(inside.force_over_r, outside.force_over_r, 1e-7) << modifier.index();
    }
}

TEST(Modifiers, PotentialSwitchHalvesTheEnergyHalfway) {
    EXPECT_NEAR(term_at(morse(PotentialSwitch{}), 1.85).energy, term_at(morse({}), 1.85).energy / 2, 1e-14);
}

TEST(WholePowerMie, HasAWellOfDepthEpsilon) {
    for (const auto& [m, n] : {std::pair{9, 6}, {12, 4}, {12, 5}, {12, 6}}) {
        const PairLayer layer = uniform_layer(WholePowerMie{}, flatten(WholePowerMie::prepare(0.7, 1.3, m, n)), {4});
        const PairTerm<double> bottom = term_at(layer, 1.3 * std::pow(1.0 * m / n, 1.0 / (m - n)));
        EXPECT_NEAR(bottom.energy, -0.7, 1e-14);
        EXPECT_NEAR(bottom.force_over_r, 0, 1e-13);
    }
}

TEST(SoftCosine, IsFiniteWhereAtomsCoincide) {
    const PairTerm<double> term = term_at(uniform_layer(SoftCosine{}, flatten(SoftCosine::prepare(3, {2})), {2}), 0);
    EXPECT_EQ(term.energy, 6);
    EXPECT_EQ(term.force_over_r, 0);
}

TEST(ReactionField, ActsOnAnExcludedPair) {
    // A conductor at a cut-off of 2 has k = 1/16 and c = 3/4.
    const PairLayer layer = uniform_layer(ReactionField{}, flatten(ReactionField::prepare(0, {2})), {2});
    EXPECT_NEAR(term_at(layer, 1).energy, 1 + 1.0 / 16 - 0.75, 1e-15);
    EXPECT_NEAR(term_at(layer, 1, 0.0).energy, 1.0 / 16 - 0.75, 1e-15);
    EXPECT_NEAR(term_at(layer, 2).force_over_r, 0, 1e-15);
}

TEST(Ewald, TableAgreesWithTheFormula) {
    UniformSource source;
    const PairLayer table = uniform_layer(TabulatedCoulomb{}, flatten(tabulate_ewald(source.pieces, 0.32, 10)), {10});
    const PairLayer formula = uniform_layer(Ewald{}, flatten(Ewald::prepare(0.32)), {10});
    for (int step = 1; step <= 1000; ++step) {
        const double r = 0.01 * step;
        ASSERT_NEAR(term_at(table, r, 0.0, source).energy, -std::erf(0.32 * r) / r, 1e-11);
        ASSERT_NEAR(term_at(table, r, {}, source).force_over_r * cube(r), term_at(formula, r).force_over_r * cube(r),
                    2e-9);
    }
}

}  // namespace

}  // namespace brisk::test
