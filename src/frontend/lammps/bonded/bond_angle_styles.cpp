#include "frontend/lammps/bonded/bonded_style.h"
#include "frontend/lammps/pair/atomic_scale.h"

namespace brisk::lammps {
namespace {

using enum BondedParameter::Kind;

void shifted_harmonic_bond(BondedValues v, Recipe& r) {
    r.add<PolynomialBond>(v[1], v[0] / square(v[1] - v[2]), 0, 0, -v[0]);
}

void mm3_bond(BondedValues v, Recipe& r) {
    const double softening = 2.55 / atomic_scale(r.units).angstrom;
    r.add<PolynomialBond>(v[1], v[0], -softening * v[0], 7.0 / 12 * square(softening) * v[0]);
}

void harmonic_angle(BondedValues v, Recipe& r) { r.add<HarmonicAngle>(v[1] * degree, 2 * v[0]); }

void charmm_angle(BondedValues v, Recipe& r) {
    if (v[2] == 0) {
        return harmonic_angle(v, r);
    }
    r.add<UreyBradleyAngle>(v[1] * degree, 2 * v[0], v[3], 2 * v[2]);
}

void quartic_angle(BondedValues v, Recipe& r) { r.add<PolynomialAngle>(v[0] * degree, 0, 0, v[1], v[2], v[3]); }

void class2_angle(BondedValues v, Recipe& r) {
    quartic_angle(v, r);
    if (v[4] != 0) {
        r.add<BondBondCross>(v[5], v[6], v[4]);
    }
    if (v[7] != 0 || v[8] != 0) {
        r.add<BondAngleCross>(v[0] * degree, v[7], v[8], v[9], v[10]);
    }
}

void cross_angle(BondedValues v, Recipe& r) {
    r.add<BondBondCross>(v[3], v[4], v[0]);
    r.add<BondAngleCross>(v[5] * degree, v[1], v[2], v[3], v[4]);
}

void periodic_angle(BondedValues v, Recipe& r) {
    const double depth = 2 * v[0] / square(v[2]);
    r.add<PeriodicAngle>(depth, -depth * v[1] * std::pow(-1, v[2]), v[2], 0);
}

void fourier_angle(BondedValues v, Recipe& r) {
    r.add<PeriodicAngle>(v[0] * v[1], v[0] * v[2], 1, 0);
    r.add<PeriodicAngle>(0, v[0] * v[3], 2, 0);
}

void spica_angle(BondedValues v, Recipe& r) {
    harmonic_angle(v, r);
    r.end_pair = Recipe::EndPair::spica;
}

}  // namespace

std::vector<BondedStyle> bond_styles() {
    return {
        {"class2",
         {"r0", "K2", "K3", "K4"},
         [](BondedValues v, Recipe& r) { r.add<PolynomialBond>(v[0], v[1], v[2], v[3]); }},
        {"fene",
         {"K", {"R0", positive}, "epsilon", "sigma"},
         [](BondedValues v, Recipe& r) { r.add<BeadSpringBond>(v[1], v[0], v[2], v[3], 0); }},
        {"fene/expand",
         {"K", {"R0", positive}, "epsilon", "sigma", "delta"},
         [](BondedValues v, Recipe& r) { r.add<BeadSpringBond>(v[1], v[0], v[2], v[3], v[4]); }},
        {"gromos", {"K", "r0"}, [](BondedValues v, Recipe& r) { r.add<SquaredLengthBond>(v[1], 4 * v[0]); }},
        {"harmonic", {"K", "r0"}, [](BondedValues v, Recipe& r) { r.add<HarmonicBond>(v[1], 2 * v[0]); }},
        {"harmonic/shift", {"Umin", "r0", "rc"}, shifted_harmonic_bond},
        {"mm3", {"K", "r0"}, mm3_bond},
        {"morse", {"D", "alpha", "r0"}, [](BondedValues v, Recipe& r) { r.add<MorseBond>(v[2], v[0], v[1]); }},
    };
}

std::vector<BondedStyle> angle_styles() {
    return {
        {"charmm", {"K", "theta0", "K_ub", "r_ub"}, charmm_angle},
        {"class2",
         {"theta0", "K2", "K3", "K4"},
         class2_angle,
         {{"bb", "BondBond", {"M", "r1", "r2"}}, {"ba", "BondAngle", {"N1", "N2", "r1", "r2"}}}},
        {"cosine", {"K"}, [](BondedValues v, Recipe& r) { r.add<PeriodicAngle>(v[0], v[0], 1, 0); }},
        {"cosine/delta",
         {"K", "theta0"},
         [](BondedValues v, Recipe& r) { r.add<PeriodicAngle>(v[0], -v[0], 1, v[1] * degree); }},
        {"cosine/periodic", {"C", {"B", sign}, {"n", whole}}, periodic_angle},
        {"cosine/shift",
         {"Umin", "theta0"},
         [](BondedValues v, Recipe& r) { r.add<PeriodicAngle>(-v[0] / 2, -v[0] / 2, 1, v[1] * degree); }},
        {"cosine/squared",
         {"K", "theta0"},
         [](BondedValues v, Recipe& r) { r.add<CosineAngle>(v[1] * degree, 2 * v[0]); }},
        {"cosine/squared/restricted",
         {"K", "theta0"},
         [](BondedValues v, Recipe& r) { r.add<RestrictedAngle>(v[1] * degree, 2 * v[0]); }},
        {"cross", {"K_SS", "K_BS0", "K_BS1", "r12", "r32", "theta0"}, cross_angle},
        {"fourier", {"K", "C0", "C1", "C2"}, fourier_angle},
        {"fourier/simple",
         {"K", "c", "n"},
         [](BondedValues v, Recipe& r) { r.add<PeriodicAngle>(v[0], v[0] * v[1], v[2], 0); }},
        {"harmonic", {"K", "theta0"}, harmonic_angle},
        {"quartic", {"theta0", "K2", "K3", "K4"}, quartic_angle},
        {"sdk", {"K", "theta0"}, spica_angle},
        {"spica", {"K", "theta0"}, spica_angle},
    };
}

}  // namespace brisk::lammps
