#include <algorithm>
#include <set>

#include <gtest/gtest.h>

#include "support/frames.h"
#include "support/potentials.h"

namespace brisk::test {

namespace {

class EveryPotential : public testing::TestWithParam<Potential> {
protected:
    EveryPotential() { GetParam().add_to(sample_.system.force_field); }

    /// A central difference of the energy, as `change(sample, amount)` alters the system.
    template <class Change>
    double energy_slope(const Change& change) const {
        constexpr double step = 1e-6;
        const auto energy = [&](double amount) {
            Sample changed = sample_;
            change(changed, amount);
            return evaluate(changed).totals.potential_energy();
        };
        return (energy(step) - energy(-step)) / (2 * step);
    }

    Sample sample_ = bare_mixture({2, 2, 2});
};

TEST_P(EveryPotential, ForceIsTheSlopeOfTheEnergy) {
    const Frame frame = evaluate(sample_);
    std::vector<Vec3d> slopes(4);
    for (std::size_t atom = 0; atom < slopes.size(); ++atom) {
        for (int axis = 0; axis < 3; ++axis) {
            slopes[atom][axis] =
                -energy_slope([&](Sample& sample, double move) { sample.state.positions[atom][axis] += move; });
        }
    }
    const double error = relative_error(slopes, {frame.forces.begin(), frame.forces.begin() + std::ssize(slopes)});
    EXPECT_EQ(error < 1e-6, GetParam().force_is_gradient) << error;
}

TEST_P(EveryPotential, VirialIsTheSlopeOfTheEnergyUnderStrain) {
    // A tail correction's pressure has a part from the step in the energy at the cut-off, which no slope shows.
    for (PairLayer& layer : sample_.system.force_field.pair_layers) {
        layer.has_tail_correction = false;
    }
    const auto slope = [&](int moved, int by) {
        return -energy_slope([&](Sample& sample, double strain) {
            const auto strained = [&](Vec3d v) {
                v[moved] += strain * v[by];
                return v;
            };
            std::ranges::transform(sample.state.positions, sample.state.positions.begin(), strained);
            Box& box = sample.state.box;
            const Vec3d a = strained(box.span({1, 0, 0})), b = strained(box.span({0, 1, 0})),
                        c = strained(box.span({0, 0, 1}));
            box = {.lengths = {a.x, b.y, c.z}, .xy = b.x, .xz = c.x, .yz = c.y};
        });
    };
    const Tensor w = evaluate(sample_).totals.virial;
    const double error =
        relative_error({{slope(0, 0), slope(1, 1), slope(2, 2)}, {slope(0, 1), slope(0, 2), slope(1, 2)}},
                       {{w.xx, w.yy, w.zz}, {w.xy, w.xz, w.yz}});
    EXPECT_EQ(error < 1e-6, GetParam().force_is_gradient) << error;
}

TEST_P(EveryPotential, AtomValuesSumToTheTotals) {
    const Frame frame = evaluate(sample_);
    Vec3d force;
    double energy = 0;
    Tensor virial;
    for (std::size_t atom = 0; atom < frame.forces.size(); ++atom) {
        force += frame.forces[atom];
        energy += frame.atom_energies[atom];
        virial += frame.atom_virials[atom];
    }
    EXPECT_LT(squared_length(force), 1e-20);
    EXPECT_NEAR(energy, frame.totals.potential_energy(), 1e-10);
    EXPECT_NEAR(virial.trace(), frame.totals.virial.trace(), 1e-9);
    EXPECT_NEAR(virial.xz, frame.totals.virial.xz, 1e-9);
}

INSTANTIATE_TEST_SUITE_P(Pair, EveryPotential, testing::ValuesIn(pair_potentials()), testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(ManyBody, EveryPotential, testing::ValuesIn(many_body_potentials()),
                         testing::PrintToStringParamName());

TEST(Registry, EachEntryHasATestRow) {
    ForceField all{.type_count = 2};
    for (const auto& potentials : {pair_potentials(), many_body_potentials()}) {
        for (const Potential& potential : potentials) {
            potential.add_to(all);
        }
    }
    std::set<std::size_t> forms, modifiers, three_body_forms;
    for (const PairLayer& layer : all.pair_layers) {
        forms.insert(layer.form.index());
        modifiers.insert(layer.modifier.value_or(PotentialShift{}).index());
    }
    for (const ThreeBodyLayer& layer : all.three_body_layers) {
        three_body_forms.insert(layer.form.index());
    }
    EXPECT_EQ(forms.size(), std::variant_size_v<PairForm>);
    EXPECT_EQ(modifiers.size(), std::variant_size_v<PairModifier>);
    EXPECT_EQ(three_body_forms.size(), std::variant_size_v<ThreeBodyForm>);
}

}  // namespace

}  // namespace brisk::test
