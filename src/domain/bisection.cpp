#include "domain/bisection.h"

#include <algorithm>
#include <limits>
#include <numeric>

namespace brisk::domain {
namespace {

constexpr std::size_t bin_count = 1024;
/// An axis must be this much longer than an earlier one to be cut instead. A cube would otherwise change its cuts, and
/// move half of its atoms, by chance.
constexpr double clearly_longer = 1.1;

/// A brick, in fractions of the box, for a run of ranks.
struct Brick {
    int first_rank, rank_count;
    Vec3d low, high;
    int axis = 0;  ///< Along which it is cut.

    double place_of(const Vec3d& point) const {
        return high[axis] > low[axis] ? (point[axis] - low[axis]) / (high[axis] - low[axis]) : 0;
    }
    int lower_ranks() const { return (rank_count + 1) / 2; }
};

Brick brick_around(Communicator& ranks, std::span<const Vec3d> points) {
    std::array<double, 6> reach{};
    reach.fill(std::numeric_limits<double>::lowest());
    for (const Vec3d& point : points) {
        for (int axis = 0; axis < 3; ++axis) {
            reach[axis] = std::max(reach[axis], -point[axis]);
            reach[3 + axis] = std::max(reach[3 + axis], point[axis]);
        }
    }
    ranks.take_greatest(reach);
    return {0, ranks.size(), {-reach[0], -reach[1], -reach[2]}, {reach[3], reach[4], reach[5]}};
}

int longest_axis(const Brick& brick, const Vec3d& heights) {
    const Vec3d sides = brick.high - brick.low;
    int longest = 0;
    for (int axis = 1; axis < 3; ++axis) {
        longest = sides[axis] * heights[axis] > clearly_longer * sides[longest] * heights[longest] ? axis : longest;
    }
    return longest;
}

/// The place, from zero to one, below which this share of the points is.
double quantile(std::span<const double> bins, double share) {
    double wanted = share * std::reduce(bins.begin(), bins.end());
    for (std::size_t bin = 0; bin < bins.size(); wanted -= bins[bin++]) {
        if (wanted < bins[bin]) {
            return (static_cast<double>(bin) + wanted / bins[bin]) / bin_count;
        }
    }
    return share;
}

}  // namespace

std::vector<int> bisect(Communicator& ranks, const Box& box, std::span<const Vec3d> points) {
    std::vector<Vec3d> fractions(points.size());
    std::ranges::transform(points, fractions.begin(), [&](const Vec3d& point) { return box.to_fractional(point); });
    std::vector<int> owners(points.size());  // Until the end, the first rank of each point's brick.
    std::vector<Brick> bricks(ranks.size());
    bricks[0] = brick_around(ranks, fractions);
    while (bricks[0].rank_count > 1) {
        std::vector<double> bins(bricks.size() * bin_count);
        for (Brick& brick : bricks) {
            brick.axis = longest_axis(brick, box.heights());
        }
        for (std::size_t point = 0; point < points.size(); ++point) {
            const double place = bricks[owners[point]].place_of(fractions[point]);
            ++bins[owners[point] * bin_count +
                   static_cast<std::size_t>(std::clamp(place * bin_count, 0.0, bin_count - 1.0))];
        }
        ranks.sum(std::span{bins});

        std::vector<Brick> halves = bricks;
        for (const Brick& brick : bricks) {
            if (const int lower = brick.lower_ranks(), axis = brick.axis; brick.rank_count > 1) {
                const double place = quantile(std::span{bins}.subspan(brick.first_rank * bin_count, bin_count),
                                              static_cast<double>(lower) / brick.rank_count);
                Brick &below = halves[brick.first_rank], &above = halves[brick.first_rank + lower];
                above = {brick.first_rank + lower, brick.rank_count - lower, brick.low, brick.high};
                below.rank_count = lower;
                below.high[axis] = above.low[axis] = brick.low[axis] + place * (brick.high[axis] - brick.low[axis]);
            }
        }
        for (std::size_t point = 0; point < points.size(); ++point) {
            const Brick& brick = bricks[owners[point]];
            if (brick.rank_count > 1 && fractions[point][brick.axis] >= halves[brick.first_rank].high[brick.axis]) {
                owners[point] += brick.lower_ranks();
            }
        }
        bricks = std::move(halves);
    }
    return owners;
}

}  // namespace brisk::domain
