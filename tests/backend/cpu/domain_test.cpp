#include <gmock/gmock.h>
#include <omp.h>

#include "backend/cpu/driver.h"
#include "support/potentials.h"

namespace brisk::test {
namespace {

using testing::HasSubstr;

class EachThreadCount : public testing::TestWithParam<int> {};

Sample hot_mixture(const Vec3i& cells) {
    Sample sample = warm_fluid(cells);
    diversify(sample, 3, 1);
    heat(sample, 4, 2);
    return sample;
}

TEST_P(EachThreadCount, BoxesOfAnyShape) {
    for (const Vec3i& cells : {Vec3i{8, 8, 8}, {1, 2, 240}, {24, 1, 20}}) {
        Sample sample = hot_mixture(cells);
        const Vec3d lengths = sample.state.box.lengths;
        tilt(sample, 0.1 * lengths.x, -0.2, 0.05 * lengths.y);
        sample.state.box.periodic[1] = cells.x != 24;
        Driver driver(sample, Precision::mixed, GetParam());
        driver.advance_and_check(40, every_field);
        EXPECT_GT(driver.backend().statistics().list_builds, 0);
        EXPECT_THAT(driver.backend().description(), HasSubstr(", " + std::to_string(GetParam()) + " thread"));
    }
}

TEST_P(EachThreadCount, ManyBodyAndSpecialPairsAcrossDomains) {
    Sample sample = bare_mixture({8, 8, 7});
    for (const Potential& potential : many_body_potentials()) {
        potential.add_to(sample.system.force_field);
    }
    pair_potentials().back().add_to(sample.system.force_field);
    Driver(sample, Precision::full, GetParam(), 0, 0.001).advance_and_check(5, every_field);
}

TEST_P(EachThreadCount, RunsRepeatBitForBitHoweverTheyAreCutUp) {
    const Sample sample = hot_mixture({8, 8, 7});
    const Frame whole = Driver(sample, Precision::mixed, GetParam()).advance(50, every_field);

    // With no parallel regions allowed, one thread does the work of all domains.
    const int levels = omp_get_max_active_levels();
    omp_set_max_active_levels(0);
    Driver driver(sample, Precision::mixed, GetParam());
    driver.advance(13, motion_fields);
    const Frame in_parts = driver.advance(37, every_field);
    omp_set_max_active_levels(levels);

    EXPECT_TRUE(in_parts.state.positions == whole.state.positions);
    EXPECT_TRUE(in_parts.state.velocities == whole.state.velocities);
    EXPECT_EQ(in_parts.totals.van_der_waals, whole.totals.van_der_waals);
}

TEST_P(EachThreadCount, TheFirstOfSeveralRunawaysIsNamed) {
    Sample sample = hot_mixture({8, 8, 7});
    for (const std::size_t atom : {1700, 400, 900}) {
        sample.state.velocities[atom] = {0, 1e4, 0};
    }
    try {
        Driver(sample, Precision::mixed, GetParam()).advance(3, {});
        FAIL();
    } catch (const AtomFault& fault) {
        EXPECT_EQ(fault.kind, AtomFault::Kind::runaway);
        EXPECT_EQ(fault.atom, 400);
        EXPECT_EQ(fault.step, 1);
    }
}

INSTANTIATE_TEST_SUITE_P(, EachThreadCount, testing::Values(1, 2, 3, 7), testing::PrintToStringParamName());

Sample droplets_at(const Box& box, const std::vector<Vec3d>& centres) {
    std::vector<Vec3d> positions;
    for (const Vec3d& centre : centres) {
        for (const Vec3d& offset : droplet({}, 5)) {
            positions.push_back(centre + offset);
        }
    }
    Sample sample = make_sample(box, positions);
    jiggle(sample, 0.05, 1);
    heat(sample, 1, 2);
    return sample;
}

std::size_t listed_count(const Sample& sample) {
    return Driver(sample, Precision::mixed).backend().listed_pairs().size();
}

// Coordinates repeat every 128 lengths here, so these droplets have the same ones.
TEST(Vacuum, DistantDropletsStayApartAndCostNoMoreThanNearOnes) {
    const Sample far = droplets_at(cubic_box(0x1p26), {{0, 0, 0}, {0x1p25, 0, 0}, {128, 0x1p20, 0x1p24}, {0, 0, 128}});
    Driver(far, Precision::mixed, 2).advance_and_check(30, every_field);
    EXPECT_LT(listed_count(far), 5 * listed_count(droplets_at(cubic_box(30), {{15, 15, 15}})));
}

TEST(Vacuum, VapourDoesNotSpoilTheClustersOfADroplet) {
    const Box box = cubic_box(2000);
    const Sample alone = droplets_at(box, {{1000, 1000, 1000}});
    std::vector<Vec3d> positions = scatter(box, 3 * alone.system.atom_count(), 1, 3);
    positions.insert(positions.end(), alone.state.positions.begin(), alone.state.positions.end());
    EXPECT_LT(listed_count(make_sample(box, positions)), 2 * listed_count(alone));
}

TEST(Vacuum, AnAbsurdSpreadIsRefused) {
    Box box = cubic_box(10);
    box.periodic = {false, false, false};
    const Sample sample = make_sample(box, {{0, 0, 0}, {1e12, 0, 0}});
    EXPECT_THAT([&] { Driver(sample, Precision::mixed); }, testing::ThrowsMessage<Error>(HasSubstr("cut-offs apart")));
}

TEST(Images, AnAbsurdlySmallBoxIsRefused) {
    const Sample sample = make_sample(cubic_box(1e-3), {{0, 0, 0}});
    EXPECT_THAT([&] { Driver(sample, Precision::mixed); }, testing::ThrowsMessage<Error>(HasSubstr("own images")));
}

TEST(SpecialPairs, TheNearestImageMayChangeBetweenSearches) {
    Sample sample = make_sample(cubic_box(3), {{0.5, 1, 1}, {1.99, 1, 1}});
    link_chains(sample, 2);
    sample.state.velocities[1] = {1, 0, 0};
    Driver driver(sample, Precision::full);
    for (int step = 0; step < 5; ++step) {
        driver.advance_and_check(1, every_field);
    }
}

}  // namespace
}  // namespace brisk::test
