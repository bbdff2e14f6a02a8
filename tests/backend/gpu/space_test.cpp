#include "backend/gpu/space.h"

#include <gmock/gmock.h>

#include <cmath>

#include "base/error.h"
#include "support/samples.h"

namespace brisk::gpu {
namespace {

constexpr double radius = 3;

State random_state(test::Random& random) {
    State state;
    for (int axis = 0; axis < 3; ++axis) {
        state.box.lengths[axis] = std::pow(10, random.between(0, 5));
        state.box.periodic[axis] = random.between(0, 1) < 0.7;
    }
    state.box.xy = random.between(-0.5, 0.5) * std::min(state.box.lengths.x, state.box.lengths.y);
    state.positions.resize(static_cast<std::size_t>(std::pow(10, random.between(0, 4))));
    for (Vec3d& position : state.positions) {
        position = state.box.from_fractional(random.in_cube(0.5));
    }
    return state;
}

TEST(Space, CellsOfAnyBoxMeetWhatTheSearchAssumes) {
    test::Random random(7);
    for (int trial = 0; trial < 500; ++trial) {
        const State state = random_state(random);
        const Grid grid = Space(state, radius).grid(radius, static_cast<unsigned>(std::pow(10, random.between(0, 3))));
        SCOPED_TRACE(trial);
        EXPECT_LT(grid.stored_count, 2 * state.positions.size() + 40000);
        EXPECT_EQ(grid.cells[0] % grid.stored[0], 0);
        for (int axis = 0; axis < 3; ++axis) {
            const unsigned neighbourhood = 2 * grid.reach[axis] + 1 + (axis == 0 ? grid.longest_run : 0);
            EXPECT_TRUE(grid.stored[axis] == grid.cells[axis] || grid.stored[axis] >= neighbourhood);
        }
        EXPECT_GT(grid.radius_squared, radius * radius);
        EXPECT_LT(grid.radius_squared, 1.05 * radius * radius);
    }
}

TEST(Space, OnlyShortEdgesNeedImageBits) {
    const State state{.box = {.lengths = {1, 2.5 * radius, 1.5 * radius}}};
    EXPECT_EQ(Space(state, radius).image_bits(), (Vec3i{3, 0, 1}));
}

TEST(Space, RefusesAShearThatFloatsCannotResolve) {
    const State state{.box = {.lengths = {6000, 4, 8}, .xy = 3000}};
    EXPECT_THAT([&] { Space(state, radius); }, testing::ThrowsMessage<Error>(testing::HasSubstr("sheared")));
}

TEST(Space, RefusesABoxThatAnchorsCannotResolve) {
    const State state{.box = test::cubic_box(1e12)};
    EXPECT_THAT([&] { Space(state, radius); }, testing::ThrowsMessage<Error>(testing::HasSubstr("radii wide")));
}

}  // namespace
}  // namespace brisk::gpu
