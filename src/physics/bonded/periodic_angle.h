#pragma once

#include "physics/bonded/geometry.h"

namespace brisk {

/// E = c + k cos(n theta - phase).
struct PeriodicAngle {
    static constexpr int atom_count = 3;

    template <class Real>
    struct Parameters {
        Real constant, amplitude, multiplicity, phase;
    };

    static Parameters<double> prepare(double constant, double amplitude, double multiplicity, double phase) {
        return {constant, amplitude, multiplicity, phase};
    }

    template <class Real>
    static ListedTerm<Real, 3> evaluate(const Arms<Real, 3>& arms, const Parameters<Real>& p) {
        const Bend<Real> bend(arms[0], arms[1]);
        const Real argument = p.multiplicity * bend.angle() - p.phase;
        return {p.constant + p.amplitude * cos(argument), bend.pulls(-p.amplitude * p.multiplicity * sin(argument))};
    }
};

}  // namespace brisk
