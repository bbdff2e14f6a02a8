#include <gmock/gmock.h>

#include "backend/common/every_backend.h"

namespace brisk::test {

namespace {

using testing::AllOf;
using testing::HasSubstr;

std::vector<Vec3d> displacements(const State& from, const State& to) {
    std::vector<Vec3d> moves;
    for (std::size_t atom = 0; atom < from.positions.size(); ++atom) {
        moves.push_back(to.box.unwrapped(to.positions[atom], to.images[atom]) -
                        from.box.unwrapped(from.positions[atom], from.images[atom]));
    }
    return moves;
}

/// The root mean square of the total energy's distance from its start, for each atom.
double energy_error(Simulation& simulation, Sample sample, std::int64_t steps, double duration) {
    Recorder recorder(steps / 25, {.totals = true});
    simulation.run(sample.system, sample.state, constant_energy(steps, duration / static_cast<double>(steps)),
                   std::array<Observer*, 1>{&recorder});
    double sum = 0;
    for (const Frame& frame : recorder.frames) {
        sum += square(total_energy(frame.totals) - total_energy(recorder.frames[0].totals));
    }
    return std::sqrt(sum / 25) / static_cast<double>(sample.system.atom_count());
}

TEST_P(EveryPrecision, TrajectoryFollowsTheReference) {
    Sample sample = warm_fluid({5, 5, 5});
    diversify(sample, 3, 1);
    const State start = sample.state;
    State expected = start;
    Simulation({.backend = BackendKind::reference}).run(sample.system, expected, constant_energy(60));
    unaudited().run(sample.system, sample.state, constant_energy(60));

    EXPECT_EQ(sample.state.step, 60);
    EXPECT_LT(relative_error(displacements(start, sample.state), displacements(start, expected)),
              is_mixed() ? 1e-4 : 1e-10);
    EXPECT_LT(relative_error(sample.state.velocities, expected.velocities), is_mixed() ? 1e-3 : 1e-9);
}

TEST_P(EveryBackend, EnergyErrorFallsWithTheSquareOfTheTimeStep) {
    const Sample sample = warm_fluid({4, 4, 4});
    const double coarse = energy_error(unaudited(), sample, 100, 0.5);
    EXPECT_LT(coarse, 5e-3);
    EXPECT_NEAR(coarse / energy_error(unaudited(), sample, 200, 0.5), 4, 0.3);
}

TEST_P(EveryPrecision, EachOutputIsRightAtItsOwnInterval) {
    Sample sample = warm_fluid({5, 5, 5});
    std::array recorders{Recorder(7, {.totals = true, .positions = true, .velocities = true}),
                         Recorder(11, {.positions = true, .forces = true}),
                         Recorder(13, {.positions = true, .atom_energies = true}),
                         Recorder(17, {.positions = true, .atom_virials = true})};
    unaudited().run(sample.system, sample.state, constant_energy(40),
                    std::array<Observer*, 4>{&recorders[0], &recorders[1], &recorders[2], &recorders[3]});
    EXPECT_EQ(recorders[0].frames.size(), 6);
    for (const Recorder& recorder : recorders) {
        for (const Frame& frame : recorder.frames) {
            expect_matches_reference(sample.system, frame, recorder.fields(), GetParam().precision);
        }
    }
}

TEST_P(EveryBackend, AtomsOutsideTheIntegratedGroupStay) {
    constexpr GroupMask mobile = 4;
    Sample sample = warm_fluid({5, 5, 5});
    for (std::size_t atom = 0; atom < sample.system.atom_count(); atom += 2) {
        sample.system.groups[atom] |= mobile;
    }
    const State start = sample.state;
    check_run(sample, {.steps = 30, .time_step = 0.005, .integrators = {{mobile}}});
    const std::vector<Vec3d> moves = displacements(start, sample.state);
    for (std::size_t atom = 0; atom < moves.size(); ++atom) {
        ASSERT_EQ(squared_length(moves[atom]) > 1e-24, atom % 2 == 0) << atom;
        ASSERT_EQ(sample.state.velocities[atom] != start.velocities[atom], atom % 2 == 0) << atom;
    }
}

TEST_P(EveryBackend, IdealGasCountsItsCrossings) {
    Sample sample = make_sample(cubic_box(10), {{1, 2, 3}, {1, 2, 3}});
    sample.system.force_field.pair_layers.clear();
    sample.state.velocities[0] = {35, -35, 0};
    unaudited().run(sample.system, sample.state, constant_energy(200));
    EXPECT_EQ(sample.state.images[0], (Vec3i{3, -4, 0}));
    EXPECT_LT(relative_error(sample.state.positions, {{6, 7, 3}, {1, 2, 3}}), 1e-9);
}

TEST_P(EveryBackend, StepsCountPastThirtyTwoBits) {
    for (const std::int64_t boundary : {std::int64_t{1} << 31, std::int64_t{1} << 32}) {
        Sample sample = warm_fluid({5, 5, 5});
        State from_zero = sample.state;
        unaudited().run(sample.system, from_zero, constant_energy(10));
        sample.state.step = boundary - 5;
        Recorder recorder(4, {.totals = true});
        unaudited().run(sample.system, sample.state, constant_energy(10), std::array<Observer*, 1>{&recorder});

        ASSERT_EQ(recorder.frames.size(), 3);
        EXPECT_EQ(recorder.frames[2].state.step, boundary + 4);
        EXPECT_EQ(sample.state.step, boundary + 5);
        EXPECT_LT(relative_error(sample.state.velocities, from_zero.velocities), 1e-4);
    }
}

TEST_P(EveryBackend, RunawayAtomIsNamedWithItsStep) {
    for (const double speed : {1e4, 1e300, std::nan("")}) {
        Sample sample = warm_fluid({5, 5, 5});
        sample.state.step = (std::int64_t{1} << 32) + 1;
        sample.state.velocities[41].y = speed;
        EXPECT_THAT(failure_of(sample, constant_energy(50)),
                    AllOf(HasSubstr("step 4294967298:"), HasSubstr("atom 42 ")));
        EXPECT_EQ(sample.state.step, (std::int64_t{1} << 32) + 1);
    }
}

TEST_P(EveryBackend, CoincidentAtomsAreBothNamed) {
    Sample sample = warm_fluid({5, 5, 5});
    sample.state.positions[300] = sample.state.positions[20];
    EXPECT_THAT(failure_of(sample, constant_energy(5)),
                AllOf(HasSubstr("step 0:"), HasSubstr("atom 21"), HasSubstr("atom 301")));
}

TEST_P(EveryBackend, OverlappingAtomsEndTheRunAndTheNextRunIsClean) {
    for (const double distance : {0.3, 1e-3, 1e-10}) {
        Sample sample = make_sample(cubic_box(9), {{4, 4, 4}, {4 + distance, 4, 4}});
        EXPECT_THAT(failure_of(sample, constant_energy(5)), AllOf(HasSubstr("atom 1"), HasSubstr("atom 2")));
    }
    const Sample clean = warm_fluid({5, 5, 5});
    expect_matches_reference(clean.system, evaluate(unaudited(), clean), every_field, GetParam().precision);
}

}  // namespace

}  // namespace brisk::test
