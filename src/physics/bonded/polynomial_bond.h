#pragma once

#include "physics/bonded/geometry.h"

namespace brisk {

/// E = c0 + c2 d^2 + c3 d^3 + c4 d^4, with d = r - r0.
struct PolynomialBond {
    static constexpr int atom_count = 2;

    template <class Real>
    struct Parameters {
        Real length, c2, c3, c4, c0;
    };

    static Parameters<double> prepare(double length, double c2, double c3, double c4, double c0 = 0) {
        return {length, c2, c3, c4, c0};
    }

    template <class Real>
    static ListedTerm<Real, 2> evaluate(const Arms<Real, 2>& arms, const Parameters<Real>& p) {
        const Extension<Real> r(arms[0]);
        const Real d = r.length - p.length;
        return {((p.c4 * d + p.c3) * d + p.c2) * square(d) + p.c0,
                {r.pull(((4.0 * p.c4 * d + 3.0 * p.c3) * d + 2.0 * p.c2) * d)}};
    }
};

}  // namespace brisk
