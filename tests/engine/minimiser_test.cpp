#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <numbers>

#include "model/pair_layer_builder.h"
#include "physics/bonded/registry.h"
#include "support/frames.h"

namespace brisk::test {
namespace {

using End = MinimisationReport::End;
using Method = Minimisation::Method;
using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

const double well = std::pow(2, 1.0 / 6);

/// Lennard-Jones atoms in open space, with no cut-off to speak of.
Sample cluster(std::vector<Vec3d> positions) {
    Sample sample = make_sample({.periodic = {false, false, false}}, std::move(positions));
    sample.system.force_field.pair_layers = {uniform_layer(LennardJones{}, flatten(LennardJones::prepare(1, 1)), {5})};
    return sample;
}

Sample rough_icosahedron() {
    std::vector<Vec3d> positions{{}};
    for (const double a : {-0.6, 0.6}) {
        for (const double b : {-0.95, 0.95}) {
            positions.insert(positions.end(), {{0, a, b}, {a, b, 0}, {b, 0, a}});
        }
    }
    Sample sample = cluster(positions);
    jiggle(sample, 0.1, 3);
    return sample;
}

/// Atoms on springs to anchors, and nothing else.
Sample tethered(const std::vector<Vec3d>& positions, std::vector<std::int32_t> atoms,
                const std::vector<Vec3d>& anchors) {
    Sample sample = cluster(positions);
    sample.system.force_field.pair_layers.clear();
    const std::vector<std::int32_t> rows(atoms.size());
    ListedTerms springs{{form_index<ListedForm, PositionRestraint>, std::move(atoms), rows, {2, 2, 2}}};
    for (const Vec3d& anchor : anchors) {
        springs.anchors.push_back({.offset = anchor});
    }
    sample.system.listed_terms = {springs};
    return sample;
}

double distance(const Sample& sample, std::size_t i, std::size_t j) {
    const State& state = sample.state;
    return sqrt(squared_length(state.box.shortest_image(state.positions[i] - state.positions[j])));
}

class EveryMinimiser : public testing::TestWithParam<Method> {
protected:
    MinimisationReport minimise(Sample& sample, std::span<Observer* const> observers = {},
                                const MinimisationListener& listener = {}) {
        return Simulation(options).minimise(sample.system, sample.state, settings, observers, listener);
    }

    EngineOptions options{.backend = BackendKind::reference};
    Minimisation settings{.method = GetParam(), .most_iterations = 5000, .largest_force = 1e-5};
};

std::string method_name(const testing::TestParamInfo<Method>& method) {
    return std::array{"steepest", "conjugate", "lbfgs"}.at(method.index);
}

INSTANTIATE_TEST_SUITE_P(, EveryMinimiser,
                         testing::Values(Method::steepest_descent, Method::conjugate_gradients, Method::lbfgs),
                         method_name);

TEST_P(EveryMinimiser, FindsTheIcosahedronOfThirteenAtoms) {
    for (const BackendKind backend : {BackendKind::reference, BackendKind::cpu}) {
        options.backend = backend;
        Sample sample = rough_icosahedron();
        const MinimisationReport report = minimise(sample);
        EXPECT_EQ(report.end, End::small_forces);
        EXPECT_NEAR(report.last_frame.totals.potential_energy(), -44.326801, 1e-6);
        EXPECT_LT(report.evaluations, GetParam() == Method::steepest_descent ? 400 : 100);
        EXPECT_EQ(sample.state.step, report.iterations);
    }
}

TEST_P(EveryMinimiser, StallsAtTheLimitOfItsPrecision) {
    settings.largest_force = 0;
    options.backend = BackendKind::cpu;
    for (const Precision precision : {Precision::full, Precision::mixed}) {
        options.precision = precision;
        Sample sample = rough_icosahedron();
        const MinimisationReport report = minimise(sample);
        EXPECT_EQ(report.end, End::stalled);
        // Line searches go on by slopes where energies no longer tell.
        const double reach = GetParam() == Method::steepest_descent ? 1e-5 : 1e-11;
        EXPECT_LT(report.forces.largest, precision == Precision::full ? reach : 0.1);
    }
}

TEST_P(EveryMinimiser, SeparatesAnOverlappingPairOrNamesIt) {
    for (const BackendKind backend : {BackendKind::reference, BackendKind::cpu}) {
        options.backend = backend;
        for (const double gap : {0.3, 1e-3, 1e-10}) {
            Sample sample = cluster({{1, 1, 1}, {1 + gap, 1, 1}});
            EXPECT_EQ(minimise(sample).end, End::small_forces) << gap;
            EXPECT_NEAR(distance(sample, 0, 1), well, 1e-6) << gap;
        }
        Sample sample = cluster({{1, 1, 1}, {1, 1, 1}});
        EXPECT_THAT([&] { minimise(sample); }, ThrowsMessage<Error>(AllOf(HasSubstr("atom 1"), HasSubstr("atom 2"))));
    }
}

TEST_P(EveryMinimiser, NamesBareChargesThatFallIntoEachOther) {
    Sample sample = cluster({{1, 1, 1}, {1.7, 1.1, 1}});
    sample.system.charges = {1, -1};
    sample.system.force_field.pair_layers = {uniform_layer(Coulomb{}, std::array{1.0}, {5})};
    EXPECT_THAT([&] { minimise(sample); }, ThrowsMessage<Error>(HasSubstr("cannot separate atoms")));
    EXPECT_EQ(sample.state.positions[0], (Vec3d{1, 1, 1}));
}

TEST_P(EveryMinimiser, UntanglesAtomsThrownIntoABox) {
    const Box box = cubic_box(5.2);
    Sample sample = make_sample(box, scatter(box, 100, 0, 5));
    options.backend = BackendKind::cpu;
    settings.largest_force = 1;
    const MinimisationReport report = minimise(sample);
    EXPECT_EQ(report.end, End::small_forces);
    EXPECT_LT(report.last_frame.totals.potential_energy(), -400);
    EXPECT_LT(relative_error(report.last_frame.forces, evaluate(sample).forces), 1e-9);
}

TEST_P(EveryMinimiser, KeepsConstraintsWhateverTheMasses) {
    // Springs pull the ends of a chain of two unit rods 3 apart, and so each stays stretched by 1/2.
    Sample sample = tethered({{0.1, 0.3, 0}, {0.9, 0.8, 0.2}, {1.7, 0.2, 0.1}}, {0, 2}, {{0, 0, 0}, {3, 0, 0}});
    sample.system.masses = {1, 16, 3};
    sample.system.constraints = {{0, 1, 1}, {1, 2, 1}};
    const MinimisationReport report = minimise(sample);
    EXPECT_EQ(report.end, End::small_forces);
    EXPECT_NEAR(report.last_frame.totals.potential_energy(), 0.5, 1e-8);
    EXPECT_NEAR(distance(sample, 0, 1), 1, 1e-9);
    EXPECT_NEAR(sample.state.positions[1].x, 1.5, 1e-4);
    // In equilibrium the rods' virial cancels that of the springs.
    EXPECT_NEAR(report.last_frame.totals.virial.xx, 0, 1e-4);
}

TEST_P(EveryMinimiser, HoldsFrozenAxesEvenOfConstrainedAtoms) {
    Sample sample = tethered({{0, 0, 0.6}, {0.8, 0, 0}, {5, 5, 5}}, {0, 1, 2}, {{0, 0, 0}, {0, 0, -3}, {0, 0, 0}});
    sample.system.constraints = {{0, 1, 1}};
    sample.system.groups = {all_atoms | 2, all_atoms, all_atoms | 4};
    settings.frozen = {4, 4, 2 | 4};
    EXPECT_EQ(minimise(sample).end, End::small_forces);
    EXPECT_EQ(sample.state.positions[0].z, 0.6);
    EXPECT_LT(squared_length(sample.state.positions[1] - Vec3d{0, 0, -0.4}), 1e-9);
    EXPECT_NEAR(distance(sample, 0, 1), 1, 1e-9);
    EXPECT_EQ(sample.state.positions[2], (Vec3d{5, 5, 5}));
}

TEST_P(EveryMinimiser, MovesASiteThroughItsParents) {
    Sample sample = tethered({{0, 0, 0}, {1, 0, 0}, {9, 9, 9}}, {0, 2}, {{0, 0, 0}, {0, 0.5, 0}});
    sample.system.masses[2] = 0;
    sample.system.virtual_sites = {
        {.weighted = {.sites = {2}, .starts = {0, 2}, .parents = {0, 1}, .weights = {0.5, 0.5}}}};
    EXPECT_EQ(minimise(sample).end, End::small_forces);
    EXPECT_LT(squared_length(sample.state.positions[1] - Vec3d{0, 1, 0}), 1e-8);
    EXPECT_LT(squared_length(sample.state.positions[2] - Vec3d{0, 0.5, 0}), 1e-8);
}

TEST_P(EveryMinimiser, ReportsEachIterationAndStopsAtItsLimits) {
    Sample sample = rough_icosahedron();
    sample.state.step = 100;
    settings.most_iterations = 12;
    Recorder recorder(5, every_field);
    std::vector<double> lowest;
    const auto note = [&](const Iteration& iteration) {
        EXPECT_EQ(iteration.number, std::ssize(lowest));
        lowest.push_back(iteration.accepted ? iteration.totals.potential_energy() : lowest.back());
    };
    EXPECT_EQ(minimise(sample, std::array<Observer*, 1>{&recorder}, {.iterated = note}).end, End::out_of_iterations);
    ASSERT_EQ(lowest.size(), 13);
    EXPECT_TRUE(std::is_sorted(lowest.rbegin(), lowest.rend()));
    ASSERT_EQ(recorder.frames.size(), 3);
    EXPECT_EQ(recorder.frames[2].state.step, 110);
    EXPECT_EQ(recorder.frames[2].totals.potential_energy(), lowest[10]);
    expect_matches_reference(sample.system, recorder.frames[2], every_field, Precision::full);

    EXPECT_EQ(minimise(sample, {}, {.should_stop = [] { return true; }}).end, End::stopped);
    settings.most_evaluations = 4;
    const MinimisationReport report = minimise(sample);
    EXPECT_EQ(report.end, End::out_of_evaluations);
    EXPECT_EQ(report.evaluations, 4);
    settings = {.method = GetParam(), .energy_change = 1e-6};
    EXPECT_EQ(minimise(sample).end, End::small_energy_change);
}

TEST(Evaluator, ServesStatesWithOtherBoxesAndGoesOnAfterAFault) {
    Sample sample = warm_fluid({4, 4, 4});
    Simulation simulation({.backend = BackendKind::cpu});
    Evaluator evaluator = simulation.evaluator(sample.system, sample.state, 3);
    for (const double density : {0.8442, 0.6, 1.0}) {
        sample.state = warm_fluid({4, 4, 4}, 9, density).state;
        expect_matches_reference(sample.system, evaluator.evaluate(sample.state, every_field), every_field,
                                 Precision::full);
        sample.state.positions[7] = sample.state.positions[3];
        EXPECT_THROW(evaluator.evaluate(sample.state, every_field), Error);
    }
}

}  // namespace
}  // namespace brisk::test
