#include <cmath>
#include <cstdlib>

#include "frontend/gromacs/input/top_file.h"
#include "frontend/gromacs/inputs.h"

namespace brisk::gromacs {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;

class Top : public Inputs {
protected:
    /// A molecule M of the atoms CA, CB, CC, CD and H1, with `types` after its atom types and `terms` after its atoms.
    std::optional<Topology> read(const std::string& types, const std::string& terms) {
        const std::string text =
            "[ defaults ]\n1 1\n[ atomtypes ]\nA 12 0 A 1e-3 1e-6\nB 12 0 A 4e-3 4e-6\nH 1 0 A 0 0\n" + types +
            "\n[ moleculetype ]\nM 1\n[ atoms ]\n1 B 1 ALA CA 1\n2 A 1 ALA CB 1\n3 A 1 ALA CC 1\n4 A 1 ALA CD 1\n"
            "5 H 2 GLY H1 1\n" +
            terms + "\n[ system ]\n[ molecules ]\nM 2\n";
        return read_topology(write("a.top", text), preparation, problems);
    }

    Terms terms_of(Function function, const std::string& types, const std::string& terms) {
        return read(types, terms).value().molecule_types[0].interactions[function];
    }

    Preparation preparation;
};

TEST_F(Top, ThePreprocessorNestsIncludesAndReplaces) {
    write("lib/outer.itp", "#define LENGTH 0.15 ; nm\n#include \"sub/inner.itp\"\n");
    write("lib/sub/inner.itp", "  # define BOND LENGTH \t FORCE*1.000\n#define GONE\n#undef GONE\n");
    preparation.preprocessor = {.folders = {"lib"}, .macros = {"FORCE=700", "ON"}};
    const Terms bonds =
        terms_of(Function::bond, "#include <outer.itp>",
                 "[bonds]\n#ifdef GONE\n#ifdef ON\n#else\n#error no\n#endif\n#else\n1 2 \\\n1 BOND\n#endif\n"
                 "#ifndef ON\n#include \"none.itp\"\n#endif");
    EXPECT_THAT(bonds.parameters, ElementsAre(0.15, 700));
}

TEST_F(Top, ForceFieldsAreFoundThroughGmxlib) {
    write("library/own.ff/types.itp", "[ bondtypes ]\nA B 1 0.2 5\n");
    setenv("GMXLIB", ("/none:" + (folder / "library").string()).c_str(), 1);
    EXPECT_THAT(terms_of(Function::bond, "#include \"own.ff/types.itp\"", "[ bonds ]\n1 2").parameters,
                ElementsAre(0.2, 5));
    unsetenv("GMXLIB");
    EXPECT_FALSE(read("#include \"own.ff/types.itp\"", ""));
    expect(Severity::error, "GMXLIB");
}

TEST_F(Top, PreprocessorFaultsAreNamed) {
    for (const auto& [text, message] : {std::pair("#include \"a.top\"", "more than 64 deep"),
                                        {"#endif", "has no #ifdef"},
                                        {"#if A", "no conditions but"},
                                        {"#error use another", "use another"}}) {
        EXPECT_FALSE(read_topology(write("a.top", text), preparation, problems));
        expect(Severity::error, message);
    }
}

TEST_F(Top, TheFirstDihedralTypeWithFewestWildcardsHolds) {
    const std::string types = "[ dihedraltypes ]\nA A 9 0 1 1\nA A A X 9 0 2 1\nA A A X 9 0 3 2\nB A A X 9 0 4 1";
    EXPECT_THAT(terms_of(Function::proper_dihedral, types, "[ dihedrals ]\n1 2 3 4 9").parameters,
                ElementsAre(0, 2, 1, 0, 3, 2));
    EXPECT_FALSE(read(types + "\nX A A A 9 0 5 3", ""));
    expect(Severity::error, "adjacent lines");
}

TEST_F(Top, LeapSortsAllButTheFirstImproperOfAKind) {
    const std::string types = "[ dihedraltypes ]\nX X A H 4 180 4 2", terms = "[ dihedrals ]\n4 1 3 5 4\n4 2 3 5 4";
    EXPECT_THAT(terms_of(Function::periodic_improper, types, terms).atoms, ElementsAre(3, 0, 2, 4, 3, 1, 2, 4));
    EXPECT_THAT(terms_of(Function::periodic_improper, "#define _FF_AMBER_LEAP_ATOM_REORDERING\n" + types, terms).atoms,
                ElementsAre(3, 0, 2, 4, 1, 3, 2, 4));
}

TEST_F(Top, ACmapTypeMayNameResidues) {
    const std::string grid = " 1 4 4 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0\n";
    const std::string types = "[ cmaptypes ]\nB-* A-GLY A-* A-* H-*" + grid + "B-* A-ALA A-* A-* H-GLY" + grid;
    EXPECT_THAT(terms_of(Function::cmap, types, "[ cmap ]\n1 2 3 4 5 1").parameters, ElementsAre(1));
}

TEST_F(Top, AnglesAndBondsBecomeConstraints) {
    const std::string terms = "[ bonds ]\n1 2 1 0.3 1\n2 5 1 0.4 1\n[ angles ]\n1 2 5 1 90 1";
    preparation.constraints = Constrained::h_bonds;
    EXPECT_THAT(terms_of(Function::constraint, "", terms).atoms, ElementsAre(1, 4));
    preparation.constraints = Constrained::all_angles;
    EXPECT_THAT(terms_of(Function::constraint, "", terms).parameters, ElementsAre(DoubleNear(0.5, 1e-15), 0.3, 0.4));
    EXPECT_THAT(read("", terms)->molecule_types[0].exclusions[0], ElementsAre(1));
}

TEST_F(Top, RepartitioningMovesMassAlongABond) {
    preparation.mass_repartition_factor = 3;
    const std::vector<Atom> atoms = read("", "[ bonds ]\n2 5 1 0.1 1").value().molecule_types[0].atoms;
    EXPECT_EQ(atoms[1].mass, 10);
    EXPECT_EQ(atoms[4].mass, 3);
    EXPECT_FALSE(read("", "[ bonds ]\n2 5 1 0.1 1\n3 5 1 0.1 1"));
    expect(Severity::error, "bound to several atoms");
}

TEST_F(Top, AMethylOnDummyMassesGetsItsRestGeometry) {
    const MoleculeType molecule =
        read("MCH3 7 0 A 0 0",
             "6 MCH3 3 MET M1 1\n7 MCH3 3 MET M2 1\n8 A 3 MET C 1 0 0\n9 H 3 MET H 1 0 0\n"
             "[ constraints ]\n1 6 2 0.13\n1 7 2 0.13\n6 7 2 0.1\n[ bonds ]\n1 8 1 0.15 1\n8 9 1 0.11 1\n"
             "[ angles ]\n1 8 9 1 110 1\n[ virtual_sites3 ]\n8 1 6 7 1\n9 1 6 7 4")
            .value()
            .molecule_types[0];
    const Vec3d first{0.05, 0, 0.12}, second{-0.05, 0, 0.12};
    const std::vector<double>& c = molecule.interactions[Function::site_3].parameters;
    const std::vector<double>& h = molecule.interactions[Function::site_3out].parameters;
    const Vec3d carbon = c[0] * first + c[1] * second;
    const Vec3d bond = h[0] * first + h[1] * second + h[2] * cross(first, second) - carbon;
    EXPECT_NEAR(carbon.z, 0.15, 1e-12);
    EXPECT_NEAR(squared_length(bond), 0.11 * 0.11, 1e-12);
    EXPECT_NEAR(-bond.z / 0.11, -0.3420201433256687, 1e-12);
    EXPECT_EQ(molecule.interactions[Function::bond].size() + molecule.interactions[Function::angle].size(), 0);
}

TEST_F(Top, AnInertSiteIsExcludedFromTheAtomThatItSitsOn) {
    const std::string sites =
        "6 H 2 GLY V1 1 0 0\n7 H 2 GLY V2 1 0 0\n[ virtual_sitesn ]\n6 1 2\n[ virtual_sites1 ]\n7 2 1";
    const MoleculeType molecule = read("", sites).value().molecule_types[0];
    EXPECT_THAT(molecule.exclusions[1], ElementsAre(5, 6));
    EXPECT_THAT(molecule.exclusions[5], ElementsAre(1, 6));
}

TEST_F(Top, AllErrorsAreListedOnce) {
    EXPECT_FALSE(read("",
                      "6 Q 2 GLY Q 1\n[ bonds ]\n1 6\n1 7\n1 2\n1 2 1 0,1 5\n1 2 1 0.1\n1 1\n1 2 1 gb_9\n1 2 12\n"
                      "1 2 1 0.1 5*0.5\n[ bond ]\n1 2 3\n[ atomtypes ]"));
    expect(Severity::error, "a.top:16: [ atoms ]: the atom type Q", "there is no atom 7", "for the types B A",
           "decimals with a point", "takes 2 parameters", "appears twice", "\"gb_9\" is neither", "no function 12",
           "would ignore what follows", "unknown directive [ bond ]", "before the first [ moleculetype ]");
}

TEST_F(Top, UnsupportedTermsCountOnlyInMoleculesInUse) {
    const std::string terms = "[ bonds ]\n1 2 8 0 1\n2 3 8 0 1\n[ polarization ]\n1 2 1 0.001\n";
    EXPECT_TRUE(read("", terms));
    expect(Severity::unsupported, "a.top:17: tabulated bonds", "[ polarization ]");
    EXPECT_TRUE(read("", "[ moleculetype ]\nUnused 1\n[ atoms ]\n1 A 1 R A 1\n2 A 1 R A 1\n3 A 1 R A 1\n" + terms));
    expect(Severity::unsupported);
}

TEST_F(Top, MassesMustFitParticles) {
    EXPECT_FALSE(read("", "6 A 2 GLY Z 1 0 0\n[ virtual_sites2 ]\n5 1 2 1 0.5"));
    expect(Severity::error, "atom 6 (Z) of M has a mass of 0",
           "atom 5 (H1) of M is a virtual site, but has a mass of 1");
}

}  // namespace
}  // namespace brisk::gromacs
