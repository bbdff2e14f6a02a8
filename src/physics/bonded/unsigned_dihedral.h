#pragma once

#include "physics/bonded/geometry.h"

namespace brisk {

/// E = k/2 (|phi| - phi0)^2, which is the same for a molecule and its mirror image. As in LAMMPS, the force
/// fades out within a milliradian of a flat shape, where the energy may have a cusp.
struct UnsignedDihedral {
    static constexpr int atom_count = 4;

    template <class Real>
    struct Parameters {
        Real angle, stiffness;
    };

    static Parameters<double> prepare(double angle, double stiffness) { return {angle, stiffness}; }

    template <class Real>
    static ListedTerm<Real, 4> evaluate(const Arms<Real, 4>& arms, const Parameters<Real>& p) {
        const Twist<Real> twist(arms[0], arms[1], arms[2]);
        const Real excess = abs(twist.angle()) - p.angle;
        const Real slope = p.stiffness * excess;
        return {0.5 * slope * excess, twist.pulls(slope * min(max(1000.0 * twist.sine, Real(-1.0)), Real(1.0)))};
    }
};

}  // namespace brisk
