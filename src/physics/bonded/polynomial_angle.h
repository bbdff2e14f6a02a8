#pragma once

#include "physics/bonded/geometry.h"

namespace brisk {

/// E = c0 + c1 d + c2 d^2 + c3 d^3 + c4 d^4, with d = theta - theta0.
struct PolynomialAngle {
    static constexpr int atom_count = 3;

    template <class Real>
    struct Parameters {
        Real angle, c0, c1, c2, c3, c4;
    };

    static Parameters<double> prepare(double angle, double c0, double c1, double c2, double c3, double c4) {
        return {angle, c0, c1, c2, c3, c4};
    }

    template <class Real>
    static ListedTerm<Real, 3> evaluate(const Arms<Real, 3>& arms, const Parameters<Real>& p) {
        const Bend<Real> bend(arms[0], arms[1]);
        const Real d = bend.angle() - p.angle;
        return {(((p.c4 * d + p.c3) * d + p.c2) * d + p.c1) * d + p.c0,
                bend.pulls(((4.0 * p.c4 * d + 3.0 * p.c3) * d + 2.0 * p.c2) * d + p.c1)};
    }
};

}  // namespace brisk
