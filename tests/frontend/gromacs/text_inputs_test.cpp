#include "frontend/gromacs/input/index_groups.h"
#include "frontend/gromacs/inputs.h"

namespace brisk::gromacs {
namespace {

using testing::ElementsAre;

class Text : public Inputs {
protected:
    std::optional<RunInput> read(const std::string& mdp) {
        files.parameters = write("a.mdp", mdp);
        return read_text_inputs(files, problems);
    }

    TextInputs files = zoo_inputs();
    const std::string restrained = "define = -DPOSRES -DFORCE=1\n";
};

TEST_F(Text, DefaultGroupsFollowResidueAndAtomNames) {
    const MoleculeType peptide{.atoms = {{"N"}, {"CA"}, {"1HB"}, {"CB"}}, .residues = {{"NALA"}}};
    const auto single = [](const std::string& name) { return MoleculeType{.atoms = {{name}}, .residues = {{name}}}; };
    const Topology topology{.molecule_types = {peptide, single("HOH"), single("Cl"), single("LIG")},
                            .blocks = {{0, 1}, {1, 2}, {2, 1}, {3, 1}}};
    const std::vector<IndexGroup> groups = default_groups(topology);
    const auto atoms = [&](const std::string& name) {
        return groups.at(std::ranges::find(groups, name, &IndexGroup::name) - groups.begin()).atoms();
    };
    EXPECT_THAT(atoms("Protein-H"), ElementsAre(0, 1, 3));
    EXPECT_THAT(atoms("Backbone"), ElementsAre(0, 1));
    EXPECT_THAT(atoms("SideChain"), ElementsAre(2, 3));
    EXPECT_THAT(atoms("non-Protein"), ElementsAre(4, 5, 6, 7));
    EXPECT_THAT(atoms("SOL"), ElementsAre(4, 5));
    EXPECT_THAT(atoms("Water_and_ions"), ElementsAre(4, 5, 6));
    EXPECT_THAT(atoms("LIG"), ElementsAre(7));
}

TEST_F(Text, AnIndexFileReplacesTheDefaultGroups) {
    files.index = write("a.ndx", "[First]\n1 2\n3\n[ far ]\n39\n[ again ]\n3\n");
    const Partition energy = read("energygrps = FIRST").value().groups.energy;
    EXPECT_THAT(energy.names, ElementsAre("First", "rest"));
    EXPECT_EQ(energy[2], 0);
    EXPECT_EQ(energy[3], 1);
    EXPECT_FALSE(
        read("energygrps = System\ncomm-grps = far\ncompressed-x-grps = first again\n"
             "integrator = sd\ntc-grps = first\ntau-t = 1\nref-t = 1"));
    expect(Severity::error, "has no group System", "has atom 39, but there are only 38", "atom 3 is in first and again",
           "35 atoms are in none");
}

TEST_F(Text, FrozenAtomsHaveNoFreedomAndTakeNoneAway) {
    // Two rigid waters, less their centre of mass.
    const RunInput input = read("freezegrps = non-Water\nfreezedim = y y y\ncomm-grps = Water").value();
    EXPECT_DOUBLE_EQ(input.parameters.temperature_groups[0].degrees_of_freedom, 2 * 6 - 3);
    EXPECT_EQ(input.groups.centre_of_mass[0], 1);
}

TEST_F(Text, RestraintsFollowTheCentreOfTheirMolecules) {
    const RunInput input = read(restrained + "refcoord-scaling = com").value();
    const Anchor& anchor = input.topology.blocks[0].anchors[9];
    // As GROMACS 2026.3 has it.
    EXPECT_LT(squared_length(anchor.fraction - Vec3d{0.230821, 0.218641, 0.214770}), 1e-12);
    EXPECT_LT(squared_length(input.start.box.span(anchor.fraction) + anchor.offset - input.start.positions[9]), 1e-24);
    files.restraints.clear();
    EXPECT_FALSE(read(restrained));
    expect(Severity::error, "with -r");
}

TEST_F(Text, AFrameReplacesTheCoordinates) {
    files.coordinates = zoo("2026.tpr");
    files.frame = {{.lengths = {5, 5, 5}}, std::vector(38, Vec3d{1, 2, 3}), std::vector(38, Vec3d{4, 5, 6})};
    const Configuration start = read("").value().start;
    EXPECT_EQ(start.box.lengths.x, 5);
    EXPECT_EQ(start.velocities, files.frame->velocities);
    EXPECT_NE(read("gen-vel = yes").value().start.velocities, files.frame->velocities);
}

TEST_F(Text, CoordinatesMustFitTheTopology) {
    std::string gro = contents(files.coordinates);
    files.coordinates = write("a.gro", gro.replace(gro.find("HW1"), 3, " H1"));
    EXPECT_TRUE(read(""));
    expect(Severity::warning, "atom 34 is H1 here, but HW1 of SOL there");
    files.coordinates = write("a.gro", "\n1\n    1SOL     OW    1   0.100   0.200   0.300\n1 1 1");
    EXPECT_FALSE(read(""));
    expect(Severity::error, "add up to 38");
}

TEST_F(Text, EveryFileIsCheckedInOneGo) {
    files.topology = write("a.top", "[ nothing ]");
    files.coordinates = folder / "none.gro";
    EXPECT_FALSE(read("dt = fast"));
    expect(Severity::error, "a.mdp:1", "a.top:1", "none.gro");
}

}  // namespace
}  // namespace brisk::gromacs
