#include <algorithm>
#include <tuple>

#include <gtest/gtest.h>

#include "plan/pair_search.h"
#include "support/samples.h"

namespace brisk::test {

namespace {

/// The two atoms and their separation, rounded.
using Found = std::tuple<std::size_t, std::size_t, long, long, long>;

Found rounded(std::size_t i, std::size_t j, const Vec3d& d) {
    return {i, j, std::lround(1e4 * d.x), std::lround(1e4 * d.y), std::lround(1e4 * d.z)};
}

std::vector<Found> brute_force(const Box& box, const std::vector<Vec3d>& positions, double radius) {
    constexpr int reach = 7;
    constexpr int width = 2 * reach + 1;
    std::vector<Found> found;
    for (int index = 0; index < cube(width); ++index) {
        const Vec3i image{index % width - reach, index / width % width - reach, index / square(width) - reach};
        if ((image.x != 0 && !box.periodic[0]) || (image.y != 0 && !box.periodic[1]) ||
            (image.z != 0 && !box.periodic[2])) {
            continue;
        }
        for (std::size_t i = 0; i < positions.size(); ++i) {
            for (std::size_t j = 0; j < positions.size(); ++j) {
                const Vec3d separation = positions[i] - box.unwrapped(positions[j], image);
                if (squared_length(separation) < square(radius) && (i != j || image != Vec3i{})) {
                    found.push_back(rounded(i, j, separation));
                }
            }
        }
    }
    return found;
}

TEST(PairSearch, EqualsBruteForceInAnyBox) {
    for (int seed = 0; seed < 48; ++seed) {
        Random random(seed);
        Box box{.origin = random.in_cube(50),
                .lengths = random.in_cube(5) + Vec3d{6.2, 6.2, 6.2},
                .periodic = {(seed & 1) == 0, (seed & 2) == 0, (seed & 4) == 0}};
        if ((seed & 8) != 0) {
            box.xy = random.between(-0.5, 0.5) * box.lengths.x;
            box.xz = random.between(-0.5, 0.5) * box.lengths.x;
            box.yz = random.between(-0.5, 0.5) * box.lengths.y;
        }
        std::vector<Vec3d> positions(30);
        std::ranges::generate(positions, [&] { return box.from_fractional(random.in_cube(0.9)); });

        std::vector<Found> found;
        for_each_pair(box, positions, 2.5,
                      [&](std::size_t i, std::size_t j, const Vec3d& d) { found.push_back(rounded(i, j, d)); });
        std::vector<Found> expected = brute_force(box, positions, 2.5);
        std::ranges::sort(found);
        std::ranges::sort(expected);
        ASSERT_EQ(found, expected) << "seed " << seed;
    }
}

}  // namespace

}  // namespace brisk::test
