#include <gmock/gmock.h>

#include "backend/common/every_backend.h"
#include "model/pair_layer_builder.h"
#include "support/potentials.h"

namespace brisk::test {

namespace {

using testing::AllOf;
using testing::HasSubstr;

Sample mixture_with(const std::vector<Potential>& potentials, const Vec3i& cells = {5, 5, 5}) {
    Sample sample = bare_mixture(cells);
    for (const Potential& potential : potentials) {
        potential.add_to(sample.system.force_field);
    }
    return sample;
}

TEST_P(EveryBackend, EachPotentialAlone) {
    if (spares_kernels()) {
        GTEST_SKIP() << "they are tested as layers of one system";
    }
    for (const auto& potentials : {pair_potentials(), many_body_potentials()}) {
        for (const Potential& potential : potentials) {
            SCOPED_TRACE(potential.name);
            Sample sample = mixture_with({potential});
            check_start(sample);
            // So short a step brings no pair to a cut-off, where rounding would decide.
            check_run(sample, constant_energy(2, 1e-9));
        }
    }
}

TEST_P(EveryPrecision, AllPairPotentialsAsLayers) { check_start(mixture_with(pair_potentials())); }

TEST_P(EveryBackend, AllManyBodyPotentialsInMotion) {
    Sample sample = mixture_with(many_body_potentials());
    sample.system.special_pairs = {};
    check_run(sample, constant_energy(40, 0.002));
}

TEST_P(EveryPrecision, ManyBodyAndPairLayersInOneCell) {
    std::vector<Potential> potentials = many_body_potentials();
    potentials.push_back(pair_potentials().front());
    check_start(mixture_with(potentials, {1, 2, 2}));
}

TEST_P(EveryBackend, OnlyTheNearestImageOfAPartnerIsSpecial) {
    Sample sample = warm_fluid({2, 2, 2});
    link_chains(sample, 8);
    sample.system.force_field.pair_layers[0].special_scale = {0, 0.25, 1};
    check_run(sample, constant_energy(5));
}

TEST_P(EveryBackend, ExcludedAtomsMayCoincide) {
    Sample sample = warm_fluid({2, 2, 2});
    link_chains(sample, 2);
    sample.state.positions[1] = sample.state.positions[0];
    check_run(sample, constant_energy(0));
}

TEST_P(EveryBackend, SoftAtomsMayCoincide) {
    Sample sample = warm_fluid({5, 5, 5});
    sample.system.force_field.pair_layers = {uniform_layer(SoftCosine{}, flatten(SoftCosine::prepare(5, {2})), {2})};
    sample.state.positions[1] = sample.state.positions[0];
    check_run(sample, constant_energy(0));
}

TEST_P(EveryBackend, AThousandTypes) {
    constexpr int type_count = 1000;
    Sample sample = warm_fluid({6, 6, 6});
    diversify(sample, type_count, 4);
    PairLayerBuilder builder(type_count, LennardJones{}, ShiftedForce{});
    Random random(5);
    for (int i = 0; i < type_count; ++i) {
        for (int j = i; j < type_count; ++j) {
            const auto parameters = LennardJones::prepare(random.between(0.5, 1.5), random.between(0.8, 1));
            builder.set(i, j, flatten(parameters), {(i + j) % 7 == 0 ? 0 : random.between(2, 2.5)});
        }
    }
    sample.system.force_field.pair_layers = {std::move(builder).finish()};
    check_run(sample, constant_energy(5));
}

TEST_P(EveryBackend, PairBelowItsTableIsReported) {
    Sample sample = mixture_with(pair_potentials());
    sample.state.positions[300] = sample.state.positions[20] + Vec3d{0.45, 0, 0};
    EXPECT_THAT(failure_of(sample, constant_energy(0)), AllOf(HasSubstr("step 0:"), HasSubstr("table")));
}

TEST_P(EveryBackend, DensityPastItsTableIsReportedAtItsStep) {
    const auto imploding = [] {
        Sample sample = mixture_with({many_body_potentials().front()});
        sample.system.special_pairs = {};
        for (std::size_t atom = 0; atom < sample.system.atom_count(); ++atom) {
            sample.state.velocities[atom] = 10.0 * (0.5 * sample.state.box.lengths - sample.state.positions[atom]);
        }
        return sample;
    };
    Sample sample = imploding();
    std::int64_t last_good_step = 0;
    try {
        for (Simulation reference({.backend = BackendKind::reference}); last_good_step < 100; ++last_good_step) {
            reference.run(sample.system, sample.state, constant_energy(1, 0.001));
        }
    } catch (const Error&) {
        sample = imploding();
    }
    EXPECT_THAT(failure_of(sample, constant_energy(100, 0.001)),
                AllOf(HasSubstr("step " + std::to_string(last_good_step + 1) + ":"), HasSubstr("embedding table")));
}

}  // namespace

}  // namespace brisk::test
