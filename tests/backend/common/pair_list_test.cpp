#include "backend/common/every_backend.h"
#include "model/pair_layer_builder.h"

namespace brisk::test {

namespace {

/// Two bodies that fly at each other along x.
Sample collision(const Box& box, std::vector<Vec3d> left, const std::vector<Vec3d>& right, double speed) {
    const std::size_t left_count = left.size();
    left.insert(left.end(), right.begin(), right.end());
    Sample sample = make_sample(box, std::move(left));
    heat(sample, 0.3, 1);
    for (std::size_t atom = 0; atom < sample.system.atom_count(); ++atom) {
        sample.state.velocities[atom].x += atom < left_count ? speed : -speed;
    }
    return sample;
}

std::vector<Vec3d> moved(std::vector<Vec3d> positions, const Vec3d& offset) {
    for (Vec3d& position : positions) {
        position += offset;
    }
    return positions;
}

TEST_P(EveryPrecision, DropletsCollideAcrossTheBoundary) {
    Sample sample = collision(cubic_box(30), droplet({25, 0.3, 15}, 3), droplet({5, 29, 16}, 3), 8);
    EXPECT_GT(check_run(sample, constant_energy(120, 0.004)).audited_pairs, 0);
}

TEST_P(EveryBackend, SlabsCollide) {
    const State slab = fcc_crystal({2, 4, 4}).state;
    const Box box{.lengths = {40, slab.box.lengths.y, slab.box.lengths.z}};
    Sample sample = collision(box, moved(slab.positions, {14, 0, 0}), moved(slab.positions, {21, 0, 0}), 6);
    check_run(sample, constant_energy(120, 0.004));
}

TEST_P(EveryBackend, OneFastAtomCrossesACoolGas) {
    const Box box = cubic_box(24);
    Sample sample = make_sample(box, scatter(box, 300, 1.5, 3));
    sample.state.velocities[17] = {40, 25, -30};
    check_run(sample, constant_energy(200, 0.001));
}

TEST_P(EveryBackend, DiluteGas) {
    const Box box = cubic_box(70);
    Sample sample = make_sample(box, scatter(box, 700, 1, 4));
    heat(sample, 20, 5);
    EXPECT_GT(check_run(sample, constant_energy(80, 0.004)).audited_pairs, 0);
}

TEST_P(EveryBackend, TriclinicFluid) {
    Sample sample = warm_fluid({6, 5, 5});
    // A shear by whole cells leaves the crystal as it is.
    const double cell = sample.state.box.lengths.x / 6;
    sample.state.box.xy = 3 * cell;
    sample.state.box.xz = -2 * cell;
    sample.state.box.yz = 2 * cell;
    check_run(sample, constant_energy(40));
}

TEST_P(EveryBackend, LongBoxShearedFarBeyondItsHeight) {
    const Box box{.lengths = {320, 4, 8}, .xy = 160};
    check_start(make_sample(box, scatter(box, 1500, 0.9, 3)));
}

TEST_P(EveryBackend, MoreAtomsThanSixteenBitsCount) { check_start(warm_fluid({26, 26, 25}, 1, 0.3)); }

/// The textbook sum for an unshifted crystal at fluid_density.
void expect_crystal_energy(Simulation& simulation, Sample sample, bool is_mixed) {
    sample.system.force_field.pair_layers = {
        uniform_layer(LennardJones{}, flatten(LennardJones::prepare(1, 1)), {2.5})};
    const double energy = evaluate(simulation, sample).totals.potential_energy();
    EXPECT_NEAR(energy / static_cast<double>(sample.system.atom_count()), -6.77336805325, is_mixed ? 2e-5 : 1e-10);
}

TEST_P(EveryBackend, OneCubicCellHasTheEnergyOfTheCrystal) {
    expect_crystal_energy(audited(), fcc_crystal({1, 1, 1}), is_mixed());
}

TEST_P(EveryBackend, PrimitiveCellsWithHalfTiltHaveTheEnergyOfTheCrystal) {
    for (const int cells : {1, 3}) {
        for (const double nudge : {-1e-15, 0.0, 1e-15}) {
            const double edge = cells * std::cbrt(std::sqrt(2.0) / fluid_density);
            const Box box{.lengths = edge * Vec3d{1, std::sqrt(0.75), std::sqrt(2.0 / 3)},
                          .xy = edge / 2 + nudge,
                          .xz = edge / 2 - nudge,
                          .yz = edge / std::sqrt(12.0)};
            std::vector<Vec3d> sites;
            for (int site = 0; site < cube(cells); ++site) {
                const Vec3i index{site % cells, site / cells % cells, site / square(cells)};
                sites.push_back(box.span(1.0 / cells * vec3_cast<double>(index)));
            }
            expect_crystal_energy(audited(), make_sample(box, sites), is_mixed());
        }
    }
}

TEST_P(EveryBackend, SparseTruncatedOctahedra) {
    for (int seed = 0; seed < 20; ++seed) {
        const double d = 9 + 0.37 * seed;
        const Box box{.lengths = d * Vec3d{1, std::sqrt(8.0) / 3, std::sqrt(6.0) / 3},
                      .xy = d / 3,
                      .xz = -d / 3,
                      .yz = d * std::sqrt(2.0) / 3};
        Sample sample = make_sample(box, scatter(box, 60, 1, seed));
        check_run(sample, constant_energy(0));
    }
}

TEST_P(EveryBackend, BoxesAroundTwiceTheCutOff) {
    for (const Vec3i& cells : {Vec3i{1, 1, 1}, {2, 2, 2}, {3, 3, 3}, {4, 4, 4}, {1, 2, 7}}) {
        Sample sample = warm_fluid(cells);
        check_run(sample, constant_energy(25));
    }
}

TEST_P(EveryBackend, ThinPeriodicSlab) {
    Sample sample = warm_fluid({9, 9, 1});
    check_run(sample, constant_energy(30));
}

TEST_P(EveryBackend, AtomsLeaveAnOpenBox) {
    for (const std::array<bool, 3>& periodic : {std::array{false, false, false}, {true, false, true}}) {
        Sample sample = warm_fluid({4, 4, 4});
        sample.state.box.periodic = periodic;
        heat(sample, 8, 2);
        sample.state.positions[0] = {1, -500, 1};
        check_run(sample, constant_energy(80, 0.003));
        EXPECT_LT(sample.state.positions[0].y, -490);
        EXPECT_EQ(sample.state.images[0].y, 0);
    }
}

TEST_P(EveryBackend, FlatSystemStaysFlat) {
    std::vector<Vec3d> sites(400);
    for (int site = 0; site < 400; ++site) {
        sites[site] = 1.15 * vec3_cast<double>(Vec3i{site % 20, site / 20, 0});
    }
    Sample sample =
        make_sample({.origin = {0, 0, -0.1}, .lengths = {23, 23, 0.2}, .periodic = {true, true, false}}, sites);
    heat(sample, 1, 6);
    for (Vec3d& velocity : sample.state.velocities) {
        velocity.z = 0;
    }
    check_run(sample, constant_energy(60));
    for (const Vec3d& position : sample.state.positions) {
        ASSERT_NEAR(position.z, 0, 1e-12);
    }
}

TEST_P(EveryBackend, AtomsOnAndFarOutsideTheEdgesKeepTheirImages) {
    Sample sample = warm_fluid({5, 5, 5});
    const Box& box = sample.state.box;
    std::vector<Vec3d>& positions = sample.state.positions;
    positions[0] = {-2.6e-5, 0, std::nextafter(box.lengths.z, 0.0)};
    positions[1] = {positions[1].x, -1e-17, box.lengths.z};
    const Frame expected = evaluate(sample);
    Random random(9);
    for (std::size_t atom = 2; atom < positions.size(); ++atom) {
        positions[atom] = box.unwrapped(positions[atom], vec3_cast<int>(random.in_cube(atom % 2 == 0 ? 3 : 601)));
    }

    const Frame frame = evaluate(audited(), sample);
    EXPECT_LT(relative_error(frame.forces, expected.forces), is_mixed() ? 2e-5 : 1e-9);
    for (std::size_t atom = 0; atom < positions.size(); ++atom) {
        const Vec3d& wrapped = frame.state.positions[atom];
        ASSERT_LT(squared_length(box.unwrapped(wrapped, frame.state.images[atom]) - positions[atom]), 1e-16) << atom;
        for (int axis = 0; axis < 3; ++axis) {
            ASSERT_NEAR(box.to_fractional(wrapped)[axis], 0.5, 0.5 + 1e-15) << atom;
        }
    }
}

TEST_P(EveryBackend, AnyNumberOfAtoms) {
    for (const std::size_t count : {0, 1, 2, 7, 31, 32, 33, 63, 64, 65}) {
        SCOPED_TRACE(count);
        Sample sample = make_sample(cubic_box(9), scatter(cubic_box(9), count, 1, count));
        heat(sample, 2, 1);
        check_run(sample, constant_energy(15));
    }
}

TEST_P(EveryBackend, ListsGrowInAnImplosion) {
    Sample sample = warm_fluid({6, 6, 6}, 1, 0.25);
    const Vec3d centre = 0.5 * sample.state.box.lengths;
    // Atoms this small pass each other, and all head for the centre: a thirty-fold compression.
    sample.system.force_field.pair_layers = {
        uniform_layer(LennardJones{}, flatten(LennardJones::prepare(1e-3, 0.3)), {fluid_cutoff}, ShiftedForce{})};
    for (std::size_t atom = 0; atom < sample.system.atom_count(); ++atom) {
        sample.state.velocities[atom] = centre - sample.state.positions[atom];
    }
    Sample unwatched = sample;
    check_run(sample, constant_energy(34, 0.02));
    unaudited().run(unwatched.system, unwatched.state, constant_energy(34, 0.02));
    EXPECT_LT(relative_error(unwatched.state.positions, sample.state.positions), 1e-6);
}

TEST_P(EveryBackend, DropletFarFromTheOriginLosesNoAccuracy) {
    const auto error_at = [](const Box& box, double distance) {
        Sample sample = make_sample(box, droplet({distance, distance, distance}, 3.5));
        jiggle(sample, 0.1, 2);
        heat(sample, 0.5, 3);
        const Frame frame = check_run(sample, constant_energy(20)).last_frame;
        return relative_error(frame.forces, evaluate(sample).forces);
    };
    const double near = std::max(error_at(cubic_box(20), 10), 1e-6);
    EXPECT_LT(error_at({.origin = {9990, 9990, 9990}, .lengths = {20, 20, 20}}, 10000), 2 * near);
    EXPECT_LT(error_at(cubic_box(10000), 9000), 2 * near);
}

}  // namespace

}  // namespace brisk::test
