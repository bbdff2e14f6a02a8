#include "engine/lavamd.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "engine/hardware.h"
#include "engine/option_names.h"

namespace brisk::lavamd {
namespace {

class LavaMd : public testing::TestWithParam<BackendKind> {};

/// Corner, edge, face and inner boxes, with values of either sign. Some exponents are far below the range of a double.
TEST_P(LavaMd, AgreesWithAPlainLoopForAnyRealValues) {
    const Hardware hardware = find_hardware(GetParam());
    if (hardware.devices.empty()) {
        GTEST_SKIP() << hardware.why_none;
    }
    Job job{.boxes_per_edge = 3};
    std::mt19937 generator(5);
    const auto draw = [&] { return std::uniform_real_distribution(-3.0, 3.0)(generator); };
    for (int index = 0; index < job.box_count() * particles_per_box; ++index) {
        job.particles.push_back({index % 97 == 0 ? 1e9 : draw(), {draw(), draw(), draw()}, draw()});
    }
    const Outcome found = run(job, {.backend = GetParam(), .threads = 2});
    const Outcome expected = run(job, {.backend = BackendKind::reference});

    // Terms of either sign cancel, so errors are measured against the sum of their sizes.
    for (Particle<double>& particle : job.particles) {
        particle.charge = std::abs(particle.charge);
    }
    const Outcome sizes = run(job, {.backend = BackendKind::reference});
    ASSERT_EQ(found.results.size(), job.particles.size());
    for (std::size_t index = 0; index < job.particles.size(); ++index) {
        const double tolerance = 1e-12 * sizes.results[index].potential;
        ASSERT_NEAR(found.results[index].potential, expected.results[index].potential, tolerance) << index;
        ASSERT_LE(std::sqrt(squared_length(found.results[index].force - expected.results[index].force)), tolerance)
            << index;
    }
}

INSTANTIATE_TEST_SUITE_P(, LavaMd, testing::Values(BackendKind::cpu, BackendKind::opencl, BackendKind::cuda),
                         [](const auto& each) { return std::string(name_in(backend_names, each.param)); });

TEST(LavaMdPlainLoop, TwoKindsOfParticleInOneBox) {
    Job job;
    job.particles.assign(particles_per_box, {0.5, {1, 0, 0}, 2});
    job.particles[0] = {0.25, {3, 2, 0}, 1};
    const Result<double> first = run(job, {.backend = BackendKind::reference}).results[0];
    const double others = 99 * 2 * std::exp(-0.5 * (0.75 - 3));
    EXPECT_NEAR(first.potential, std::exp(-0.5 * (0.5 - 13)) + others, 1e-10);
    EXPECT_NEAR(first.force.x, 2 * others * (3 - 1), 1e-10);
}

}  // namespace
}  // namespace brisk::lavamd
