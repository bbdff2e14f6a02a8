// Step programs on every back end. There are few, each with many features, since each is a compilation on a GPU.

#include <gtest/gtest.h>

#include <cmath>

#include "backend/common/every_backend.h"
#include "support/frames.h"
#include "support/programs.h"

namespace brisk::test {
namespace {

constexpr Fields program_fields{.totals = true, .positions = true, .velocities = true, .forces = true, .columns = true};

void expect_near(std::span<const double> actual, std::span<const double> expected, double tolerance, const char* what) {
    ASSERT_EQ(actual.size(), expected.size()) << what;
    for (std::size_t index = 0; index < actual.size(); ++index) {
        ASSERT_NEAR(actual[index], expected[index], tolerance * (1 + std::abs(expected[index])))
            << what << ' ' << index;
    }
}

std::vector<Vec3d> unwrapped(const State& state) {
    std::vector<Vec3d> positions;
    for (std::size_t atom = 0; atom < state.positions.size(); ++atom) {
        positions.push_back(state.box.unwrapped(state.positions[atom], state.images[atom]));
    }
    return positions;
}

std::vector<double> numbers_of(const Frame& frame) {
    const Box& box = frame.state.box;
    const double scale = 1 / static_cast<double>(frame.forces.size());
    const Tensor w = scale * frame.totals.virial;
    return {box.origin.x,
            box.lengths.x,
            box.lengths.y,
            box.lengths.z,
            box.xy,
            box.xz,
            box.yz,
            w.xx,
            w.yy,
            w.zz,
            w.xy,
            w.xz,
            w.yz,
            scale * frame.totals.potential_energy(),
            scale * frame.totals.kinetic_energy()};
}

std::vector<Frame> frames_of(Simulation& simulation, ProgramSample sample, std::int64_t steps) {
    Recorder recorder(7, program_fields);
    Observer* const observer = &recorder;
    sample.protocol.steps = steps;
    simulation.run(sample.system, sample.state, sample.protocol, {&observer, 1});
    return recorder.frames;
}

void check(Simulation& simulation, bool is_mixed, const ProgramSample& sample, std::int64_t steps = 35) {
    Simulation reference({.backend = BackendKind::reference});
    const std::vector<Frame> expected = frames_of(reference, sample, steps);
    const double tolerance = is_mixed ? 1e-3 : 1e-8;
    const std::vector<Frame> actual = frames_of(simulation, sample, steps);
    ASSERT_EQ(actual.size(), expected.size());
    for (std::size_t index = 0; index < actual.size() && !testing::Test::HasFailure(); ++index) {
        SCOPED_TRACE(testing::Message() << "step " << expected[index].state.step);
        const State &state = actual[index].state, &truth = expected[index].state;
        EXPECT_LT(relative_error(unwrapped(state), unwrapped(truth)), tolerance / 10);
        EXPECT_LT(relative_error(state.velocities, truth.velocities), tolerance);
        EXPECT_LT(relative_error(actual[index].forces, expected[index].forces), tolerance);
        expect_near(numbers_of(actual[index]), numbers_of(expected[index]), tolerance, "box or total");
        expect_near(state.coupling, truth.coupling, 10 * tolerance, "global");
        expect_near(state.atom_columns, truth.atom_columns, 10 * tolerance, "atom column");
        expect_near(state.body_columns, truth.body_columns, 10 * tolerance, "body column");
    }
}

TEST_P(EveryBackend, ProgramForcesNoiseColumnsAndReportsMatchTheReference) {
    check(unaudited(), is_mixed(), tethered_fluid());
}

TEST_P(EveryBackend, ProgramThermostatAndChangingBoxMatchTheReference) {
    check(unaudited(), is_mixed(), breathing_fluid(), 70);
    check(audited(), is_mixed(), breathing_fluid(), 21);
}

TEST_P(EveryBackend, ProgramBodiesAndHoldsMatchTheReference) { check(unaudited(), is_mixed(), held_dimers()); }

TEST_P(EveryBackend, ProgramForceThatIsNotFiniteStopsTheRun) {
    ProgramSample sample = tethered_fluid();
    sample.state.atom_columns[5] = NAN;
    sample.system.groups[5] |= tethered;
    sample.protocol.steps = 3;
    EXPECT_NE(failure_of(sample, sample.protocol).find("step 0: the force on atom 6 is not finite"), std::string::npos);
}

TEST_P(EveryBackend, ProgramForcesActInAMinimisation) {
    ProgramSample sample = tethered_fluid(false);
    const MinimisationReport report = unaudited().minimise(sample.system, sample.state,
                                                           {.method = Minimisation::Method::conjugate_gradients,
                                                            .most_iterations = 25,
                                                            .program = sample.protocol.program});
    sample.state.step = 0;
    Simulation reference({.backend = BackendKind::reference});
    const Frame expected = frames_of(reference, sample, 0)[0];
    EXPECT_GT(report.last_frame.totals.external_energy, 0);
    EXPECT_NEAR(report.last_frame.totals.potential_energy(), expected.totals.potential_energy(), 0.01);
    EXPECT_LT(report.forces.norm, 20);
    EXPECT_LT(relative_error(report.last_frame.forces, expected.forces), 1e-2);
}

}  // namespace
}  // namespace brisk::test
