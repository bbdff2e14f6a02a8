#include "frontend/gromacs/input/mdp.h"

#include "frontend/gromacs/input/parameter_rules.h"
#include "frontend/gromacs/inputs.h"

namespace brisk::gromacs {
namespace {

class MdpKeys : public Inputs {
protected:
    Parameters read(const std::string& text) { return read_mdp(write("a.mdp", text), problems).parameters; }

    const std::string one_group = "tc-grps = System\nref-t = 300\nref-p = 1\ncompressibility = 1e-5\n";
};

TEST_F(MdpKeys, SpellingsAreOne) {
    const Parameters p = read(
        "\ufeffTitle = a = b\r\nVDW_Type=cutoff ; comment\r\nCoulombType\t= reaction_FIELD\nnstxtcout = 50\n"
        "unconstrained_start = YES\nepsilon-r =\nns_type = grid\ntinit = \u22121.5D+00\npull-ngroups = 2");
    EXPECT_EQ(p.coulombtype, CoulombType::reaction_field);
    EXPECT_EQ(p.nstxout_compressed, 50);
    EXPECT_TRUE(p.continuation);
    EXPECT_EQ(p.epsilon_r, 1);
    EXPECT_EQ(p.tinit, -1.5);
    EXPECT_TRUE(problems.list().empty());
}

TEST_F(MdpKeys, OldFormsBecomeCurrentOnes) {
    EXPECT_EQ(read("vdwtype = shift").vdw_modifier, Modifier::force_switch);
    EXPECT_EQ(read("vdwtype = switch").vdw_modifier, Modifier::potential_switch);
    EXPECT_EQ(read(one_group + "tcoupl = yes\ntau-t = 1").tcoupl, Thermostat::berendsen);
    EXPECT_EQ(read("coulombtype = reaction-field\nepsilon-r = 78\nepsilon-rf = 1").epsilon_rf, 78);
    expect(Severity::warning, "a.mdp:3: epsilon-rf");
}

// The expected numbers of this and the next test are those of GROMACS 2026.3.
TEST_F(MdpKeys, IntervalsAreDerived) {
    const Parameters damped = read(one_group + "tcoupl = v-rescale\ntau-t = 0.24\npcoupl = c-rescale\ntau-p = 1.25");
    EXPECT_EQ(damped.nsttcouple, 25);
    EXPECT_EQ(damped.nstpcouple, 50);
    const Parameters swinging =
        read(one_group + "tcoupl = nose-hoover\ntau-t = 1\npcoupl = parrinello-rahman\ntau-p = 2");
    EXPECT_EQ(swinging.nsttcouple, 50);
    EXPECT_EQ(swinging.nstpcouple, 10);
    EXPECT_EQ(swinging.nh_chain_length, 1);
    EXPECT_EQ(read("nstcalcenergy = -1\nnstenergy = 25").nstcalcenergy, 25);
    EXPECT_EQ(read("nstcomm = 0").comm_mode, CommMode::none);
}

TEST_F(MdpKeys, TheMeshIsGrompps) {
    Parameters p = read("coulombtype = pme\nfourier-ny = 30");
    derive_fourier_grid(p, {.lengths = {6.2, 5, 0.5}}, {}, problems);
    EXPECT_EQ(p.fourier_grid, (Vec3i{52, 30, 6}));
}

TEST_F(MdpKeys, AllErrorsAreListed) {
    read(
        "dt = 0,002\nnsteps = 1e6\nintegrator = mdd\nrvdw 1\nnstlog = 1\nnst_log = 2\nrcoulomb = 1.2\n"
        "tcoupl = v-rescale\ntc-grps = A B\ntau-t = 1\nE-z = 1 0.5 0");
    expect(Severity::error, "write decimals with a point", "write 1000000", "a.mdp:3: integrator: unknown value",
           "a.mdp:4: this line has no \"=\"", "already set on line 5", "a.mdp:7: rcoulomb must equal rvdw",
           "a.mdp:10: tau-t has 1 value, but tc-grps calls for 2", "electric-field-z");
}

TEST_F(MdpKeys, AMistypedKeyIsAWarning) {
    read("rcolomb = 1");
    expect(Severity::warning, "the nearest name is \"rcoulomb\"");
}

TEST_F(MdpKeys, UnsupportedPhysicsIsNamed) {
    read(
        "free-energy = yes\npull = yes\nnwall = 2\ndeform = 0 0 0 0.1 0 0\nelectric-field-x = 1 5 0 0\n"
        "coulombtype = User\nintegrator = tpi\ncolvars-active = true\nawh = no\ncos-acceleration = 0.0");
    expect(Severity::unsupported, "a.mdp:1: a free-energy", "pull = yes", "nwall = 2", "deform", "changes with time",
           "coulombtype = User", "integrator = tpi", "Colvars");
}

}  // namespace
}  // namespace brisk::gromacs
