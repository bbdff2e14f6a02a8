#pragma once

#include "physics/bonded/angle_restraint.h"

namespace brisk {

/// As AngleRestraint, for the angle between x1 - x0 and the z axis.
struct TiltRestraint {
    static constexpr int atom_count = 2;

    template <class Real>
    struct Parameters {
        AngleRestraint::Parameters<Real> restraint;
    };

    static Parameters<double> prepare(double angle, double amplitude, int multiplicity) {
        return {AngleRestraint::prepare(angle, amplitude, multiplicity)};
    }

    template <class Real>
    static ListedTerm<Real, 2> evaluate(const Arms<Real, 2>& arms, const Parameters<Real>& p) {
        const Vec3<Real> up{Real(0.0), Real(0.0), Real(1.0)};
        const ListedTerm<Real, 4> term = AngleRestraint::evaluate<Real>({arms[0], up, up}, p.restraint);
        return {term.energy, {term.pulls[0]}};
    }
};

}  // namespace brisk
