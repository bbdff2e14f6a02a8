#include "frontend/gromacs/input/coordinates.h"

#include "frontend/gromacs/inputs.h"

namespace brisk::gromacs {
namespace {

class Coordinates : public Inputs {
protected:
    const std::string atom = "    1SOL     OW    1   0.100  -0.200 100.300\n";
};

TEST_F(Coordinates, GroFramesHaveAnyPrecisionAndMayHaveVelocities) {
    CoordinateReader reader(
        write("a.gro", "first t= 2.5 step= 7\n1\n" + atom + "1 2 3\n\n1\n" +
                           "    1SOL     OW    1   0.12345-100.20000   0.30000  1.000000 -2.000000  3.000000\n"
                           "1 2 3 0 0 0.4 0 0.5 0.6\n\n"));
    const CoordinateFrame first = reader.next().value(), second = reader.next().value();
    EXPECT_EQ(first.positions[0], (Vec3d{0.1, -0.2, 100.3}));
    EXPECT_STREQ(first.atom_names[0].data(), "OW");
    EXPECT_EQ(first.time, 2.5);
    EXPECT_EQ(first.step, 7);
    EXPECT_TRUE(first.velocities.empty());
    EXPECT_EQ(second.positions[0], (Vec3d{0.12345, -100.2, 0.3}));
    EXPECT_EQ(second.velocities[0], (Vec3d{1, -2, 3}));
    EXPECT_EQ(second.box, (Box{.lengths = {1, 2, 3}, .xy = 0.4, .xz = 0.5, .yz = 0.6}));
    EXPECT_FALSE(reader.next());
}

TEST_F(Coordinates, GroFaultsAreNamed) {
    for (const auto& fault :
         {std::pair("\n2\n" + atom + "1 2 3\n", "a.gro:4: line 2 announces 2 atoms, but they end after 1"),
          {"\n2000000000\n" + atom, "they end after 1"},
          {"\n1\n" + atom + atom + "1 2 3\n", "so this line must be the box"},
          {"\n1\n" + atom, "the box is missing"},
          {"\n2\n" + atom + " " + atom + "1 2 3\n", "columns 21 to 28"},
          {"\n1\n    1SOL     OW    1   0,100   0,200   0,300\n1 2 3\n", "written with a point"}}) {
        problems.attempt([&] { CoordinateReader(write("a.gro", fault.first)).next(); });
        expect(Severity::error, fault.second);
    }
}

TEST_F(Coordinates, PdbModelsShareTheirCell) {
    const std::string model = "HETATM    1  OW  SOL A   1      10.000-200.000  30.000  1.00  0.00\nTER\nENDMDL\n";
    CoordinateReader reader(
        write("a.PDB", "CRYST1   40.000   40.000   40.000  60.00  60.00  90.00 P 1\n" + model + model + "END"));
    reader.next();
    const CoordinateFrame frame = reader.next().value();
    EXPECT_EQ(frame.positions[0], (Vec3d{1, -20, 3}));
    EXPECT_EQ(frame.box.xy, 0);
    EXPECT_NEAR(frame.box.xz, 2, 1e-12);
    EXPECT_NEAR(frame.box.lengths.z * frame.box.lengths.z, 8, 1e-12);
    EXPECT_FALSE(reader.next());
}

TEST_F(Coordinates, G96HasBlocks) {
    const CoordinateFrame frame =
        CoordinateReader(write("a.g96",
                               "TITLE\nx\nEND\nPOSITION\n# a comment\n"
                               "    1 SOL   OW         1    0.100000000    0.200000000    0.300000000\n"
                               "END\nVELOCITYRED\n    1.000000000    2.000000000    3.000000000\nEND\n"
                               "BOX\n 4 5 6\nEND\n"))
            .next()
            .value();
    EXPECT_EQ(frame.positions[0], (Vec3d{0.1, 0.2, 0.3}));
    EXPECT_EQ(frame.velocities[0], (Vec3d{1, 2, 3}));
    EXPECT_EQ(frame.box.lengths, (Vec3d{4, 5, 6}));
}

}  // namespace
}  // namespace brisk::gromacs
