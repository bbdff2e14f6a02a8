#pragma once

#include "physics/bonded/geometry.h"

namespace brisk {

/// E = k (1 + cos(n phi - phase)). FourierDihedral is quicker where it reaches n.
struct PeriodicDihedral {
    static constexpr int atom_count = 4;

    template <class Real>
    struct Parameters {
        Real phase, amplitude, multiplicity;
    };

    static Parameters<double> prepare(double phase, double amplitude, int multiplicity) {
        return {phase, amplitude, static_cast<double>(multiplicity)};
    }

    template <class Real>
    static ListedTerm<Real, 4> evaluate(const Arms<Real, 4>& arms, const Parameters<Real>& p) {
        const Twist<Real> twist(arms[0], arms[1], arms[2]);
        const Real argument = p.multiplicity * twist.angle() - p.phase;
        return {p.amplitude * (1.0 + cos(argument)), twist.pulls(-p.amplitude * p.multiplicity * sin(argument))};
    }
};

}  // namespace brisk
