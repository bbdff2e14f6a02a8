#include <gmock/gmock.h>

#include <algorithm>
#include <numbers>

#include "plan/long_range/direct_sums.h"
#include "plan/long_range/long_range.h"
#include "support/frames.h"

namespace brisk::test {
namespace {

const Box tilted_box{.origin = {1, -2, 3}, .lengths = {3.4, 3.2, 3.6}, .xy = 1.1, .xz = -1.5, .yz = 0.8};

StatedEwald fine_settings(const Box& box) {
    const auto along = [&](const Vec3d& edge) {
        return static_cast<int>(std::sqrt(squared_length(box.span(edge))) / 0.11);
    };
    return {.cutoff = 1, .tolerance = 3e-6, .size = {along({1, 0, 0}), along({0, 1, 0}), along({0, 0, 1})}, .order = 6};
}

/// They do not add up to zero, and atoms in threes are excluded from each other.
Sample scattered_charges(const Box& box, int count = 30) {
    Random random(3);
    std::vector<Vec3d> positions = scatter(box, count, 0.3, 4);
    std::vector<double> charges;
    std::vector<std::pair<int, int>> pairs;
    for (int atom = 0; atom < count; ++atom) {
        charges.push_back(atom == 7 ? 0 : random.between(-1, 1.3));
        if (atom % 3 != 0) {
            positions[atom] = positions[atom - 1] + random.in_cube(0.3);
            pairs.insert(pairs.end(), {{atom - 1, atom}, {atom - atom % 3, atom}});
        }
    }
    Sample sample = point_charges(box, positions, charges);
    exclude(sample, pairs);
    return sample;
}

void expect_virial_is_slope_of_energy(const Sample& sample) {
    const auto slope = [&](int moved, int by) {
        const auto energy = [&](double strain) {
            const auto strained = [&](Vec3d v) {
                v[moved] += strain * v[by];
                return v;
            };
            Sample changed = sample;
            std::ranges::transform(sample.state.positions, changed.state.positions.begin(), strained);
            const Box& box = sample.state.box;
            const Vec3d a = strained(box.span({1, 0, 0})), b = strained(box.span({0, 1, 0})),
                        c = strained(box.span({0, 0, 1}));
            changed.state.box = {strained(box.origin), {a.x, b.y, c.z}, b.x, c.x, c.y};
            return evaluate(changed).totals.potential_energy();
        };
        return (energy(-1e-6) - energy(1e-6)) / 2e-6;
    };
    const Tensor w = evaluate(sample).totals.virial;
    EXPECT_LT(relative_error({{w.xx, w.yy, w.zz}, {w.xy, w.xz, w.yz}},
                             {{slope(0, 0), slope(1, 1), slope(2, 2)}, {slope(0, 1), slope(0, 2), slope(1, 2)}}),
              5e-6);
}

class EverySplitting : public testing::TestWithParam<SplittingWish> {
protected:
    static Sample with_sum(Sample sample, bool is_slab = false) {
        CoulombSum sum{fine_settings(sample.state.box), is_slab, GetParam()};
        // No polynomial could match this order, which a Gaussian sum needs to be as good.
        sum.stated.order += GetParam() == SplittingWish::gaussian ? 4 : 0;
        const LongRangeChoice choice = add_coulomb_sum(sample.system, sample.state, sum);
        EXPECT_EQ(choice.errors.has_value(), GetParam() == SplittingWish::prolate);
        return sample;
    }

    static void expect_close(const Frame& frame, const DirectSum& expected) {
        EXPECT_NEAR(frame.totals.potential_energy(), expected.energy, 5e-5);
        for (std::size_t atom = 0; atom < frame.forces.size(); ++atom) {
            EXPECT_LT(std::sqrt(squared_length(frame.forces[atom] - expected.forces[atom])), 3e-4) << atom;
        }
    }

    /// Charged, and across the faces of the box along z.
    static Sample slab() {
        Sample sample = scattered_charges({.origin = {0, 0, -0.5}, .lengths = {2.4, 2.2, 1.5}, .xy = 0.7}, 12);
        sample.state.box = {.lengths = {2.4, 2.2, 8}, .xy = 0.7};
        return sample;
    }
};

TEST_P(EverySplitting, EqualsEwaldsSumInATiltedBox) {
    const Sample sample = scattered_charges(tilted_box);
    expect_close(evaluate(with_sum(sample)), ewald_sum(sample));
}

TEST_P(EverySplitting, GivesMadelungConstants) {
    const auto madelung = [](const Box& box, const Vec3d& anion) {
        const Vec3d cation{0.0123, 0.0456, 0.0789};
        const Sample crystal = with_sum(point_charges(box, {cation, cation + anion}, {1, -1}));
        return -evaluate(crystal).totals.potential_energy() * std::sqrt(squared_length(anion));
    };
    EXPECT_NEAR(madelung(cubic_box(1.3), {0.65, 0.65, 0.65}), 1.762674773, 2e-5);
    const double side = 1.1;
    const Box rock_salt{.lengths = {side, side * std::sqrt(0.75), side * std::sqrt(2.0 / 3)},
                        .xy = side / 2,
                        .xz = side / 2,
                        .yz = side / std::sqrt(12)};
    EXPECT_NEAR(madelung(rock_salt, rock_salt.span({0.5, 0.5, -0.5})), 1.747564595, 2e-5);
}

TEST_P(EverySplitting, GivesALoneIonWignersEnergyAndItsPressure) {
    const double expected = -2.837297479 * 4 / (2 * 2.5);
    const Totals totals = evaluate(with_sum(point_charges(cubic_box(2.5), {{0.33, 1.17, 2.04}}, {2}))).totals;
    EXPECT_NEAR(totals.potential_energy(), expected, 5e-5);
    EXPECT_NEAR(totals.virial.trace(), expected, 5e-4);
}

TEST_P(EverySplitting, TakesBackAnExcludedPairAtAnyDistanceAcrossTheBoundary) {
    for (const double distance : {0.0, 1e-4, 0.5, 0.99, 1.5}) {
        SCOPED_TRACE(distance);
        Sample sample =
            point_charges(cubic_box(3.2), {{0, 1, 1}, {3.2 - distance, 1, 1}, {1, 2.3, 1.4}}, {1, -0.7, 0.5});
        exclude(sample, {{0, 1}});
        expect_close(evaluate(with_sum(sample)), ewald_sum(sample));
    }
}

TEST_P(EverySplitting, TakesAChainThatIsBondedToItsOwnImage) {
    constexpr int length = 8;
    std::vector<Vec3d> positions;
    std::vector<double> charges;
    std::vector<std::pair<int, int>> pairs;
    for (int atom = 0; atom < length; ++atom) {
        positions.push_back({0.4 * atom, 0.2 * (atom % 2), 0.03 * atom});
        charges.push_back(atom % 2 == 0 ? 0.6 : -0.6);
        for (const int apart : {1, 2, 3}) {
            pairs.emplace_back(atom, (atom + apart) % length);
        }
    }
    Sample sample = point_charges(cubic_box(3.2), positions, charges);
    exclude(sample, pairs);
    expect_close(evaluate(with_sum(sample)), ewald_sum(sample));
}

TEST_P(EverySplitting, IsolatesASlab) { expect_close(evaluate(with_sum(slab(), true)), slab_sum(slab())); }

TEST_P(EverySplitting, HasTheVirialThatItsEnergyImplies) {
    expect_virial_is_slope_of_energy(with_sum(scattered_charges(tilted_box)));
    expect_virial_is_slope_of_energy(with_sum(slab(), true));
}

INSTANTIATE_TEST_SUITE_P(CoulombSum, EverySplitting, testing::Values(SplittingWish::gaussian, SplittingWish::prolate),
                         [](const auto& wish) { return wish.index == 0 ? "Gaussian" : "Prolate"; });

TEST(DispersionSum, EqualsALatticeSumUnderBothRules) {
    const std::vector<double> c6{1, 0, 2.5, 0.3, 1.7, 0.8, 4, 1.2, 0.5, 2};
    const std::vector<double> sigmas{0.3, 0, 0.36, 0.1, 0.25, 0.2, 0.5, 0.33, 0.15, 0.42};
    for (const bool is_geometric : {true, false}) {
        Sample sample = scattered_charges(tilted_box, 12);
        sample.system.force_field.type_count = 10;
        for (int atom = 0; atom < 12; ++atom) {
            sample.system.types[atom] = atom % 10;
        }
        const DirectSum expected = dispersion_beyond(sample, 1.4, [&](int a, int b) {
            const auto four_epsilon = [&](int type) {
                return c6[type] == 0 ? 0 : c6[type] / std::pow(sigmas[type], 6);
            };
            const double sigma = is_geometric ? std::sqrt(sigmas[a] * sigmas[b]) : (sigmas[a] + sigmas[b]) / 2;
            return std::sqrt(four_epsilon(a) * four_epsilon(b)) * std::pow(sigma, 6);
        });
        const DispersionSum sum{{1.4, 1e-6, {40, 40, 42}, 12}, c6, is_geometric ? std::vector<double>{} : sigmas};
        EXPECT_LE(add_dispersion_sum(sample.system, sample.state, sum).mesh_count, is_geometric ? 1 : 7);
        const Frame frame = evaluate(sample);
        EXPECT_NEAR(frame.totals.potential_energy(), expected.energy, 2e-4 * std::abs(expected.energy));
        EXPECT_LT(relative_error(frame.forces, expected.forces), 2e-3);
        if (is_geometric) {
            expect_virial_is_slope_of_energy(sample);
        }
    }
}

TEST(DispersionSum, GainsByTheBetterInfluenceFunction) {
    const Sample liquid = point_charges(cubic_box(2.4), scatter(cubic_box(2.4), 200, 0.28, 1), {});
    const auto sum_up = [&](int size, int order, bool may_improve) {
        Sample sample = liquid;
        add_dispersion_sum(sample.system, sample.state, {{1, 1e-3, {size, size, size}, order}, {1}, {}, may_improve});
        return evaluate(sample);
    };
    const Frame exact = sum_up(40, 10, false);
    const double energy = exact.totals.potential_energy();
    for (const int order : {3, 4, 5}) {
        const Frame stated = sum_up(20, order, false);
        const Frame improved = sum_up(20, order, true);
        EXPECT_LT(relative_error(improved.forces, exact.forces), relative_error(stated.forces, exact.forces));
        EXPECT_LT(std::abs(improved.totals.potential_energy() - energy),
                  std::abs(stated.totals.potential_energy() - energy) / 2);
    }
}

TEST(ReactionFieldSum, ActsOnExcludedPairsInsideTheCutOffAndOnEachCharge) {
    Sample sample = point_charges(cubic_box(5), {{0, 0, 0}, {0.3, 0, 0}, {0, 0.4, 0}, {0, 0, 1.2}}, {1, -2, 3, 0.5});
    exclude(sample, {{0, 1}, {0, 3}});
    add_reaction_field(sample.system, {.cutoff = 1, .inside_over_outside = 0});
    const auto field = [](double r) { return r * r / 2 - 1.5; };
    const double expected =
        -2 * field(0.3) + 3 * (1 / 0.4 + field(0.4)) - 6 * (1 / 0.5 + field(0.5)) + 14.25 * field(0) / 2;
    EXPECT_NEAR(evaluate(sample).totals.coulomb, expected, 1e-12);
    expect_virial_is_slope_of_energy(sample);
}

TEST(CoulombSum, SplitsTheRealSpaceEnergyByEnergyGroups) {
    Sample sample = point_charges(cubic_box(3), {{0, 0, 0}, {0.3, 0, 0}, {0, 0.4, 0}}, {1, -2, 3});
    exclude(sample, {{0, 1}});
    sample.system.energy_group_count = 2;
    sample.system.energy_groups = {1, 0, 1};
    const double beta = 3;
    const StatedEwald stated{1, std::erfc(beta), {24, 24, 24}, 4, true};
    EXPECT_FALSE(add_coulomb_sum(sample.system, sample.state, {.stated = stated, .parts_matter = true}).errors);
    const auto near = [&](double r) { return std::erfc(beta * r) / r - std::erfc(beta); };
    const double self = -beta * std::numbers::inv_sqrtpi;
    const std::vector<SplitEnergy> parts = evaluate(sample).totals.group_pairs;
    EXPECT_NEAR(parts.at(0).coulomb, 4 * self, 1e-8);
    EXPECT_NEAR(parts.at(1).coulomb, 2 * std::erf(beta * 0.3) / 0.3 - 6 * near(0.5), 1e-8);
    EXPECT_NEAR(parts.at(3).coulomb, 10 * self + 3 * near(0.4), 1e-8);
}

TEST(CoulombSum, MarksThePairsThatConstraintsHoldFixed) {
    // A rigid triangle with a site, and an atom that swings on one constraint, with a site between it and the triangle.
    Sample sample = point_charges(cubic_box(3), scatter(cubic_box(1), 6, 0.1, 1), std::vector<double>(6, 1));
    exclude(sample, {{0, 1}, {1, 2}, {1, 3}, {2, 4}, {0, 4}, {3, 4}, {4, 5}});
    sample.system.constraints = {{0, 1, 0.1}, {0, 2, 0.1}, {2, 1, 0.1}, {2, 4, 0.1}};
    sample.system.virtual_sites = {{.weighted = {{3, 5}, {0, 3, 5}, {0, 1, 2, 0, 4}, {0.8, 0.1, 0.1, 0.5, 0.5}}}};
    add_coulomb_sum(sample.system, sample.state, {fine_settings(sample.state.box), false, SplittingWish::gaussian});
    ASSERT_EQ(sample.system.listed_terms.size(), 2);
    for (const ListedTerms& terms : sample.system.listed_terms) {
        EXPECT_EQ(terms.atoms, (terms.is_rigid ? std::vector{0, 1, 1, 2, 1, 3, 2, 4} : std::vector{0, 4, 3, 4, 4, 5}));
    }
}

TEST(CoulombSum, AddsNothingWithoutCharges) {
    Sample sample = point_charges(cubic_box(3), {{0, 0, 0}}, {0});
    EXPECT_EQ(add_coulomb_sum(sample.system, sample.state, {fine_settings(sample.state.box)}).describe(), "no charges");
    EXPECT_TRUE(sample.system.meshes.empty() && sample.system.force_field.pair_layers.empty());
}

TEST(CoulombSum, RefusesWhatCannotWork) {
    const auto expect_refusal = [](const char* cause, const auto& spoil) {
        Sample sample = water_lattice(4, true);
        CoulombSum sum{fine_settings(sample.state.box)};
        spoil(sum, sample.state);
        EXPECT_THAT([&] { add_coulomb_sum(sample.system, sample.state, sum); },
                    testing::ThrowsMessage<Error>(testing::HasSubstr(cause)));
    };
    expect_refusal("periodic", [](CoulombSum&, State& state) { state.box.periodic[2] = false; });
    expect_refusal("vacuum", [](CoulombSum& sum, State&) { sum.is_slab = true; });
    expect_refusal("tolerance", [](CoulombSum& sum, State&) { sum.stated.tolerance = 0; });
    expect_refusal("order", [](CoulombSum& sum, State&) { sum.stated.order = 13; });
    expect_refusal("points", [](CoulombSum& sum, State&) { sum.stated.size = {2000, 2000, 2000}; });
}

}  // namespace
}  // namespace brisk::test
