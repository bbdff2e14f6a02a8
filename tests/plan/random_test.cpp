#include <gmock/gmock.h>

#include <vector>

#include "physics/coupling/thermostat.h"
#include "physics/random/philox.h"
#include "plan/start_up.h"

namespace brisk {
namespace {

using testing::ElementsAre;

// The known answers that Philox's authors publish.
TEST(Random, BitsAreThoseOfPhilox) {
    EXPECT_THAT(random_bits(0, 0, 0, 0).word, ElementsAre(0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8));
    EXPECT_THAT(random_bits(~0UL, ~0U, -1, ~0U).word, ElementsAre(0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd));
    EXPECT_THAT(random_bits(0x299f31d0a4093822, 0x85a308d3, 0x0370734413198a2e, 0x243f6a88).word,
                ElementsAre(0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1));
}

TEST(Random, NormalNumbersHaveTheRightMomentsInBothPrecisions) {
    constexpr int count = 50000;
    std::array<double, 4> moments{};
    double products = 0;
    for (int index = 0; index < count; ++index) {
        const RandomNormals normals = random_normals(1, stream_friction, 5, index);
        const RandomSingleNormals singles = random_single_normals(1, stream_friction, 5, index);
        for (int k = 0; k < 4; ++k) {
            ASSERT_NEAR(singles.value[k], normals.value[k], 1e-4);
            for (int power = 1; power <= 4; ++power) {
                moments[power - 1] += std::pow(normals.value[k], power) / (4 * count);
            }
            products += normals.value[k] * normals.value[(k + 1) % 4] / (4 * count);
        }
    }
    EXPECT_NEAR(moments[0], 0, 0.008);
    EXPECT_NEAR(moments[1], 1, 0.012);
    EXPECT_NEAR(moments[2], 0, 0.03);
    EXPECT_NEAR(moments[3], 3, 0.08);
    EXPECT_NEAR(products, 0, 0.008);
}

TEST(Random, NeighbouringSeedsAreUncorrelatedAtAnyLag) {
    constexpr int count = 4000;
    for (int lag = -20; lag <= 20; ++lag) {
        double in_time = 0;
        double among_atoms = 0;
        for (int k = 20; k < count + 20; ++k) {
            in_time += random_normal(42, stream_coupling, k, 0) * random_normal(43, stream_coupling, k + lag, 0);
            among_atoms += random_normal(42, stream_friction, 0, k) * random_normal(43, stream_friction, 0, k + lag);
        }
        EXPECT_LT(max(abs(in_time), abs(among_atoms)), 4 * sqrt(count)) << lag;
    }
}

struct StepNoise {
    int step;

    double normal(int index) const { return random_normal(3, stream_coupling, step, index); }
    double uniform(int index) const { return random_uniform(3, stream_coupling, step, index); }
};

TEST(Random, GammaVariatesHaveTheirShapeAsMeanAndVariance) {
    constexpr int count = 40000;
    for (const double shape : {0.5, 1.0, 2.5, 99.0, 101.0, 1e7}) {
        double mean = 0;
        double variance = 0;
        for (int step = 0; step < count; ++step) {
            const auto value = gamma_variate<double>(shape, StepNoise{step}, 0);
            mean += value / count;
            variance += square(value - shape) / count;
        }
        EXPECT_NEAR(mean, shape, 4 * sqrt(shape / count));
        EXPECT_NEAR(variance / shape, 1, 4 * sqrt((2 + 6 / shape) / count));
    }
}

TEST(Random, DrawnVelocitiesHaveTheTemperatureAndNoDrift) {
    constexpr int count = 9000;
    System system{.types = std::vector<std::int32_t>(count), .groups = std::vector(count, all_atoms)};
    for (int atom = 0; atom < count; ++atom) {
        system.masses.push_back(square(atom % 3) * 4);
    }
    State state;
    draw_velocities(system, 2.5, 1, state);
    Vec3d momentum;
    std::array<double, 3> twice_kinetic{};
    for (int atom = 0; atom < count; ++atom) {
        momentum += system.masses[atom] * state.velocities[atom];
        twice_kinetic[atom % 3] += system.masses[atom] * squared_length(state.velocities[atom]);
    }
    EXPECT_EQ(state.velocities[0], Vec3d{});
    EXPECT_LT(squared_length(momentum), 1e-18);
    EXPECT_NEAR(twice_kinetic[1] + twice_kinetic[2], (2 * count - 3) * 2.5, 1e-8);
    EXPECT_NEAR(twice_kinetic[1] / twice_kinetic[2], 1, 0.07);

    State other;
    draw_velocities(system, 2.5, 2, other);
    EXPECT_NE(other.velocities, state.velocities);
}

}  // namespace
}  // namespace brisk
