#include <gtest/gtest.h>

#include <algorithm>

#include "backend/cpu/driver.h"
#include "model/pair_layer_builder.h"
#include "model/tables.h"
#include "support/potentials.h"

namespace brisk::test {
namespace {

using Variant = std::tuple<int, Precision>;

class EachInstructionSet : public testing::TestWithParam<Variant> {
protected:
    /// Checks a step with energies and one without.
    static void check(Sample sample, std::int64_t steps = 1, double time_step = 1e-9) {
        for (PairLayer& layer : sample.system.force_field.pair_layers) {
            layer.has_tail_correction = layer.has_self_energy = false;
        }
        const auto [instruction_set, precision] = GetParam();
        Driver driver(sample, precision, 1, instruction_set, time_step);
        driver.advance_and_check(steps, motion_fields);
        driver.advance_and_check(1, every_field);
    }
};

/// A fluid of chains with its own Lennard-Jones parameters for each pair of types, and its own cut-off too unless a
/// range is given.
Sample lennard_jones_mixture(int type_count, const PairModifier& modifier = PotentialShift{},
                             const std::optional<Range>& range = std::nullopt) {
    Sample sample = warm_fluid({3, 4, 3});
    diversify(sample, type_count, 2);
    link_chains(sample, 4);
    PairLayerBuilder builder(type_count, LennardJones{}, modifier);
    Random random(3);
    for (int i = 0; i < type_count; ++i) {
        for (int j = i; j < type_count; ++j) {
            const auto parameters = LennardJones::prepare(random.between(0.5, 1.5), random.between(0.8, 1));
            builder.set(i, j, flatten(parameters), range.value_or(Range{i + j == 3 ? 0 : random.between(2, 2.5)}));
        }
    }
    sample.system.force_field.pair_layers = {std::move(builder).finish()};
    sample.system.force_field.pair_layers[0].special_scale = {0, 0.25, 0.5};
    return sample;
}

TEST_P(EachInstructionSet, EachPotential) {
    for (const auto& potentials : {pair_potentials(), many_body_potentials()}) {
        for (const Potential& potential : potentials) {
            SCOPED_TRACE(potential.name);
            Sample sample = bare_mixture({3, 3, 3});
            potential.add_to(sample.system.force_field);
            check(sample);
        }
    }
}

TEST_P(EachInstructionSet, ThreeBodyFormsWithOneType) {
    for (const Potential& potential : many_body_potentials()) {
        SCOPED_TRACE(potential.name);
        Sample sample = bare_mixture({3, 3, 3});
        ForceField& force_field = sample.system.force_field;
        potential.add_to(force_field);
        if (force_field.three_body_layers.empty()) {
            continue;
        }
        ThreeBodyLayer& layer = force_field.three_body_layers[0];
        layer.cutoff.values.resize(1);
        for (auto* columns : {&layer.pair_parameters, &layer.triplet_parameters}) {
            std::ranges::for_each(*columns, [](PairColumn& column) { column.values.resize(1); });
        }
        force_field.type_count = layer.element_count = 1;
        std::ranges::fill(sample.system.types, 0);
        check(sample);
    }
}

// Each count is at the edge of one way to look parameters up, on some instruction set.
TEST_P(EachInstructionSet, AnyNumberOfTypes) {
    for (const int type_count : {1, 2, 3, 4, 5, 6, 40}) {
        SCOPED_TRACE(type_count);
        check(lennard_jones_mixture(type_count));
    }
}

TEST_P(EachInstructionSet, LennardJonesWithEachCoulombForm) {
    const Range range{2.2};
    for (const int type_count : {1, 4, 5}) {
        Sample sample = lennard_jones_mixture(type_count);
        ForceField& force_field = sample.system.force_field;
        force_field.coulomb_constant = 7;
        const std::vector coulomb_layers{
            uniform_layer(Coulomb{}, std::array{0.9}, range),
            uniform_layer(Debye{}, std::array{0.8}, range),
            uniform_layer(DistanceDielectric{}, std::array{0.7}, range),
            uniform_layer(Ewald{}, flatten(Ewald::prepare(1.3)), range, PotentialShift{}),
            uniform_layer(Ewald{}, flatten(Ewald::prepare(0.6)), range, ShiftedForce{}),
            uniform_layer(ReactionField{}, flatten(ReactionField::prepare(1.0 / 78, range)), range),
            uniform_layer(TabulatedCoulomb{}, flatten(tabulate_ewald(force_field.spline_pieces, 1.3, 2.2)), range)};
        force_field.pair_layers.resize(2);
        for (const PairLayer& layer : coulomb_layers) {
            SCOPED_TRACE(testing::Message() << type_count << " types, form " << layer.form.index());
            force_field.pair_layers[1] = layer;
            check(sample);
        }
    }
}

TEST_P(EachInstructionSet, OneCutOffWithEachSwitch) {
    const Range range{2.4, 1.9};
    const PairLayer coulomb = uniform_layer(ReactionField{}, flatten(ReactionField::prepare(0, {2.1})), {2.1});
    for (const PairModifier modifier :
         std::array<PairModifier, 3>{PotentialShift{}, ForceSwitch{}, PotentialSwitch{}}) {
        for (const int type_count : {1, 23}) {
            SCOPED_TRACE(testing::Message() << type_count << " types, modifier " << modifier.index());
            Sample sample = lennard_jones_mixture(type_count, modifier, range);
            check(sample);
            sample.system.force_field.pair_layers.push_back(coulomb);
            check(sample);
            sample.system.force_field.pair_layers.pop_back();
            sample.system.charges.clear();
            check(sample);
        }
    }
}

TEST_P(EachInstructionSet, VirialOfAVeryClosePairIsFinite) {
    constexpr double distance = 0.015625;
    const Sample sample = make_sample(cubic_box(8), {{1, 1, 1}, {1 + distance, 1, 1}});
    const auto [instruction_set, precision] = GetParam();
    Driver driver(sample, precision, 1, instruction_set, 0);
    const Frame frame = driver.advance(1, every_field);
    const double expected = 48 / std::pow(distance, 12);
    EXPECT_NEAR(frame.totals.virial.xx, expected, 1e-5 * expected);
    EXPECT_NEAR(frame.atom_virials[0].xx, expected / 2, 1e-5 * expected);
}

TEST_P(EachInstructionSet, ListsLastThroughAHotRun) {
    Sample sample = warm_fluid({4, 5, 6});
    tilt(sample, 2.1, -1.3, 0.7);
    heat(sample, 5, 6);
    check(sample, 60, 0.004);
}

TEST_P(EachInstructionSet, ShellRightAtTheCutOffIsLeftOut) {
    Sample sample = fcc_crystal({5, 5, 5});
    const double cell_edge = sample.state.box.lengths.x / 5;
    sample.system.force_field.pair_layers = {
        uniform_layer(LennardJones{}, flatten(LennardJones::prepare(1, 1)), {cell_edge})};
    const auto [instruction_set, precision] = GetParam();
    const double inverse_r6 = 1 / cube(square(cell_edge) / 2);
    const double first_shell = 500 * 6 * 4 * (square(inverse_r6) - inverse_r6);
    const Frame frame = Driver(sample, precision, 1, instruction_set).advance(1, {.totals = true});
    EXPECT_NEAR(frame.totals.van_der_waals, first_shell, 2e-6 * std::abs(first_shell));
}

std::string name_of(const testing::TestParamInfo<Variant>& info) {
    std::string name = cpu_instruction_sets()[std::get<int>(info.param)];
    std::erase(name, '-');
    return name + (std::get<Precision>(info.param) == Precision::mixed ? "_mixed" : "_double");
}

INSTANTIATE_TEST_SUITE_P(, EachInstructionSet,
                         testing::Combine(testing::Range(0, static_cast<int>(cpu_instruction_sets().size())),
                                          testing::Values(Precision::mixed, Precision::full)),
                         name_of);

}  // namespace
}  // namespace brisk::test
