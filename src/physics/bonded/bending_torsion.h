#pragma once

#include "physics/bonded/geometry.h"

namespace brisk {

/// A torsion that fades as either joint straightens: E = k sin^3 theta1 sin^3 theta2 times the sum of a_n cos^n phi.
struct BendingTorsion {
    static constexpr int atom_count = 4;

    template <class Real>
    struct Parameters {
        Real c0, c1, c2, c3, c4;
    };

    static Parameters<double> prepare(double k, double a0, double a1, double a2, double a3, double a4) {
        return {k * a0, k * a1, k * a2, k * a3, k * a4};
    }

    template <class Real>
    static ListedTerm<Real, 4> evaluate(const Arms<Real, 4>& arms, const Parameters<Real>& p) {
        const Bend<Real> first(arms[0], arms[1]);
        const Bend<Real> second(arms[1], arms[2]);
        const Twist<Real> twist(arms[0], arms[1], arms[2]);
        const Real c = twist.cosine;
        const Real torsion = (((p.c4 * c + p.c3) * c + p.c2) * c + p.c1) * c + p.c0;
        const Real by_cosine = ((4.0 * p.c4 * c + 3.0 * p.c3) * c + 2.0 * p.c2) * c + p.c1;
        const Real sines = first.sine * second.sine;
        const Real by_sines = 3.0 * square(sines) * torsion;

        const Arms<Real, 3> on_first = first.pulls(by_sines * first.cosine * second.sine);
        const Arms<Real, 3> on_second = second.pulls(by_sines * first.sine * second.cosine);
        const Arms<Real, 4> on_twist = twist.pulls(-cube(sines) * by_cosine * twist.sine);
        return {cube(sines) * torsion,
                {on_twist[0] + on_first[0], on_twist[1] + on_first[1] + on_second[0], on_twist[2] + on_second[1]}};
    }
};

}  // namespace brisk
