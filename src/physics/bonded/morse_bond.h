#pragma once

#include "physics/bonded/geometry.h"

namespace brisk {

/// E = D (1 - exp(-beta (r - r0)))^2.
struct MorseBond {
    static constexpr int atom_count = 2;

    template <class Real>
    struct Parameters {
        Real length, depth, beta;
    };

    static Parameters<double> prepare(double length, double depth, double beta) { return {length, depth, beta}; }

    template <class Real>
    static ListedTerm<Real, 2> evaluate(const Arms<Real, 2>& arms, const Parameters<Real>& p) {
        const Extension<Real> r(arms[0]);
        const Real decay = exp(p.beta * (p.length - r.length));
        const Real rise = 1.0 - decay;
        return {p.depth * square(rise), {r.pull(2.0 * p.depth * p.beta * rise * decay)}};
    }
};

}  // namespace brisk
