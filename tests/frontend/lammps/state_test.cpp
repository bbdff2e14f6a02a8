#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <random>

#include "frontend/lammps/arguments.h"
#include "frontend/lammps/state/proximity_grid.h"
#include "frontend/lammps/state/random.h"
#include "frontend/lammps/state/world.h"

namespace brisk::lammps {
namespace {

TEST(ParkMiller, ReachesThePublishedCheckValue) {
    // Park and Miller (1988): the 10,000th number after the seed 1.
    EXPECT_DOUBLE_EQ(ParkMiller(1, 9999).uniform() * ParkMiller::modulus, 1043618065);
}

TEST(Marsaglia, ReachesThePublishedCheckValues) {
    // James (1990): the numbers after the first 20,000, with ij = 1802 and kl = 9373. The constructor draws one.
    Marsaglia random(1802 * 30082 + 9373 + 1);
    for (int draw = 1; draw < 20'000; ++draw) {
        random.uniform();
    }
    for (const double expected : {6533892, 14220222, 7275067, 6172232, 8354498, 10633180}) {
        EXPECT_EQ(random.uniform() * (1 << 24), expected);
    }
}

RC_GTEST_PROP(Marsaglia, ASubsetHasExactlyTheWantedSize, ()) {
    const auto count = *rc::gen::inRange<std::size_t>(0, 500);
    const auto wanted = *rc::gen::inRange<std::size_t>(0, count + 1);
    const std::vector<bool> marks = Marsaglia(*rc::gen::inRange(1, 1000)).subset(wanted, count);
    RC_ASSERT(static_cast<std::size_t>(std::count(marks.begin(), marks.end(), true)) == wanted);
}

RC_GTEST_PROP(ProximityGrid, FindsWhatASearchOfAllPointsFinds, (unsigned seed, bool open, bool tilted)) {
    std::mt19937 random(seed);
    const auto between = [&](double lo, double hi) { return std::uniform_real_distribution(lo, hi)(random); };
    const Box box{{-1, 2, 0},        {between(2, 9), between(2, 9), between(2, 9)},
                  tilted ? 0.9 : 0,  0,
                  tilted ? -0.7 : 0, {true, !open, true}};
    const double reach = between(0.1, 1.5);
    ProximityGrid grid(box, reach);
    std::vector<Vec3d> points;
    while (points.size() < 100) {
        const Vec3d point = box.from_fractional({between(-1, 2), between(-1, 2), between(0, 1)});
        const auto is_near = [&](const Vec3d& other) {
            return squared_length(box.nearest_image(other - point)) < reach * reach;
        };
        RC_ASSERT(std::ssize(grid.near(point)) == std::ranges::count_if(points, is_near));
        grid.add(points.emplace_back(point));
    }
}

TEST(AtomIndex, WorksForDenseAndSparseIds) {
    for (const std::int64_t highest : {std::int64_t{5}, std::int64_t{1} << 50}) {
        const AtomIndex index(std::vector<std::int64_t>{3, highest, 1});
        EXPECT_EQ(index.find(highest), 1);
        EXPECT_EQ(index.find(2), std::nullopt);
        EXPECT_THAT(index.in_order(), testing::ElementsAre(2, 0, 1));
        EXPECT_EQ(index.duplicate(), std::nullopt);
        EXPECT_EQ(AtomIndex(std::vector<std::int64_t>{highest, 3, highest}).duplicate(), std::pair(0U, 2U));
    }
}

TEST(Domain, WrapsFarAndBarelyOutsidePointsIntoTheBox) {
    const Domain domain{.lo = {0, 0, 0}, .hi = {8, 8, 8}};
    Vec3d position{-1e-17, 8, 600 * 8 + 1};
    Vec3i image;
    domain.wrap(position, image);
    EXPECT_EQ(position, (Vec3d{0, 0, 1}));
    EXPECT_EQ(image, (Vec3i{0, 1, 600}));
}

TEST(ParseRange, KnowsEveryFormAndItsLimits) {
    EXPECT_EQ(parse_range("*", 1, 5), IntegerRange(1, 5));
    EXPECT_EQ(parse_range("*3", 1, 5), IntegerRange(1, 3));
    EXPECT_EQ(parse_range("3*", 1, 5), IntegerRange(3, 5));
    EXPECT_EQ(parse_range("2*4", 1, 5), IntegerRange(2, 4));
    EXPECT_EQ(parse_range("2", 1, 5), IntegerRange(2, 2));
    for (const char* text : {"", "0*2", "4*2", "*6", "**", "1*2*"}) {
        EXPECT_EQ(parse_range(text, 1, 5), std::nullopt) << text;
    }
}

}  // namespace
}  // namespace brisk::lammps
