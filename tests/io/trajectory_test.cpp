#include <gtest/gtest.h>

#include <random>

#include "base/error.h"
#include "io/edr.h"
#include "io/trr.h"
#include "io/xtc.h"

namespace brisk {
namespace {

const FrameHeader header{.step = 3'000'000'000, .time = 1.5, .box = {.lengths = {3, 4, 5}, .xy = 1, .xz = -1, .yz = 2}};

/// Molecules of `size` atoms within 0.1 of their first, spread over `width`.
std::vector<Vec3d> molecules(std::size_t atoms, std::size_t size, double width) {
    std::mt19937 random(atoms);
    std::uniform_real_distribution<double> uniform(-0.5, 0.5);
    std::vector<Vec3d> positions(atoms);
    for (std::size_t atom = 0; atom < atoms; ++atom) {
        const Vec3d step{uniform(random), uniform(random), uniform(random)};
        positions[atom] = atom % size == 0 ? width * step : positions[atom - atom % size] + 0.2 * step;
    }
    return positions;
}

std::string xtc_bytes(const std::vector<Vec3d>& positions) {
    XdrWriter out;
    append_xtc_frame(out, header, positions, 1000);
    return out.bytes();
}

TEST(Xtc, KeepsPositionsToItsPrecision) {
    for (const std::size_t atoms : {0, 1, 9, 10, 11, 1000}) {
        for (const std::size_t size : {1, 3, 20}) {
            for (const double width : {0.0, 5.0, 5e3, 1e5}) {
                const std::vector<Vec3d> positions = molecules(atoms, size, width);
                const std::string bytes = xtc_bytes(positions);
                XdrReader in(bytes);
                const TrajectoryFrame frame = read_xtc_frame(in);
                ASSERT_EQ(in.remaining(), 0);
                ASSERT_EQ(frame.step, header.step);
                ASSERT_EQ(frame.box, header.box);
                ASSERT_EQ(frame.positions.size(), atoms);
                for (std::size_t index = 0; index < 3 * atoms; ++index) {
                    const auto axis = static_cast<int>(index % 3);
                    ASSERT_NEAR(frame.positions[index / 3][axis], positions[index / 3][axis],
                                atoms > 9 ? 5.001e-4 : 4e-3);
                }
            }
        }
    }
}

TEST(Xtc, PacksWaterIntoUnderFourBytesAnAtom) { EXPECT_LT(xtc_bytes(molecules(3000, 3, 5)).size(), 3.7 * 3000); }

TEST(Xtc, RefusesCoordinatesThatDoNotFit) { EXPECT_THROW(xtc_bytes(molecules(20, 1, 1e8)), Error); }

TEST(Xtc, GivesAllAtomsOrAnErrorForDamagedBytes) {
    const std::string whole = xtc_bytes(molecules(30, 3, 5));
    for (std::size_t place = 0; place < whole.size(); ++place) {
        XdrReader cut(std::string_view(whole).substr(0, place));
        EXPECT_THROW(read_xtc_frame(cut), Error);
        std::string damaged = whole;
        damaged[place] = static_cast<char>(~damaged[place]);
        XdrReader in(damaged);
        try {
            EXPECT_EQ(read_xtc_frame(in).positions.size(), 30);
        } catch (const Error& error) {
            EXPECT_STRNE(error.what(), "");
        }
    }
}

TEST(Trr, KeepsWhatWasWritten) {
    const std::vector<Vec3d> positions = molecules(7, 3, 5);
    const std::vector<Vec3d> forces = molecules(7, 1, 500);
    XdrWriter out;
    append_trr_frame(out, header, {.atom_count = 7, .positions = positions, .forces = forces}, sizeof(double));
    append_trr_frame(out, header, {.atom_count = 7, .velocities = positions}, sizeof(float));
    XdrReader in(out.bytes());
    const TrajectoryFrame first = read_trr_frame(in);
    EXPECT_EQ(first.positions, positions);
    EXPECT_EQ(first.forces, forces);
    EXPECT_TRUE(first.velocities.empty());
    const TrajectoryFrame second = read_trr_frame(in);
    EXPECT_EQ(second.time, header.time);
    EXPECT_EQ(second.box, header.box);
    EXPECT_EQ(second.velocities.at(6).z, static_cast<float>(positions[6].z));
    EXPECT_EQ(in.remaining(), 0);
}

TEST(SampleSums, KeepSmallDeviationsOfLargeValues) {
    SampleSums sums;
    for (const double value : {1.0, 2.0, 6.0}) {
        sums.add(std::array{1e9 + value});
    }
    EXPECT_DOUBLE_EQ(sums.mean(0), 1e9 + 3);
    EXPECT_NEAR(sums.squared_deviations(0), 14, 1e-6);
}

}  // namespace
}  // namespace brisk
