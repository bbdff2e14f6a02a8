#pragma once

#include "physics/bonded/harmonic_angle.h"
#include "physics/bonded/harmonic_bond.h"

namespace brisk {

/// A harmonic angle, and a harmonic bond between its outer atoms.
struct UreyBradleyAngle {
    static constexpr int atom_count = 3;

    template <class Real>
    struct Parameters {
        HarmonicAngle::Parameters<Real> angle;
        HarmonicBond::Parameters<Real> bond;
    };

    static Parameters<double> prepare(double angle, double angle_stiffness, double length, double bond_stiffness) {
        return {{angle, angle_stiffness}, {length, bond_stiffness}};
    }

    template <class Real>
    static ListedTerm<Real, 3> evaluate(const Arms<Real, 3>& arms, const Parameters<Real>& p) {
        const ListedTerm<Real, 3> angle = HarmonicAngle::evaluate<Real>(arms, p.angle);
        const ListedTerm<Real, 2> bond = HarmonicBond::evaluate<Real>({arms[0] + arms[1]}, p.bond);
        return {angle.energy + bond.energy, {angle.pulls[0] + bond.pulls[0], angle.pulls[1] + bond.pulls[0]}};
    }
};

}  // namespace brisk
