#pragma once

#include "physics/bonded/geometry.h"

namespace brisk {

/// E = k (1 - cos(n (theta - theta0))), for the angle between x1 - x0 and x3 - x2.
struct AngleRestraint {
    static constexpr int atom_count = 4;

    template <class Real>
    struct Parameters {
        Real angle, amplitude, multiplicity;
    };

    static Parameters<double> prepare(double angle, double amplitude, int multiplicity) {
        return {angle, amplitude, static_cast<double>(multiplicity)};
    }

    template <class Real>
    static ListedTerm<Real, 4> evaluate(const Arms<Real, 4>& arms, const Parameters<Real>& p) {
        const Bend<Real> bend(-arms[0], arms[2]);
        const Real argument = p.multiplicity * (bend.angle() - p.angle);
        const Arms<Real, 3> pulls = bend.pulls(p.amplitude * p.multiplicity * sin(argument));
        return {p.amplitude * (1.0 - cos(argument)), {-pulls[0], Vec3<Real>{}, pulls[1]}};
    }
};

}  // namespace brisk
