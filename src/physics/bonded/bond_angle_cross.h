#pragma once

#include "physics/bonded/geometry.h"

namespace brisk {

/// Couples an angle to its bonds: E = (theta - theta0) (k1 (r01 - a) + k2 (r12 - b)).
struct BondAngleCross {
    static constexpr int atom_count = 3;

    template <class Real>
    struct Parameters {
        Real angle, first_stiffness, second_stiffness, at_rest;
    };

    static Parameters<double> prepare(double angle, double k1, double k2, double first_length, double second_length) {
        return {angle, k1, k2, k1 * first_length + k2 * second_length};
    }

    template <class Real>
    static ListedTerm<Real, 3> evaluate(const Arms<Real, 3>& arms, const Parameters<Real>& p) {
        const Extension<Real> first(arms[0]);
        const Extension<Real> second(arms[1]);
        const Bend<Real> bend(arms[0], arms[1]);
        const Real excess = bend.angle() - p.angle;
        const Real slope = p.first_stiffness * first.length + p.second_stiffness * second.length - p.at_rest;
        const Arms<Real, 3> pulls = bend.pulls(slope);
        return {
            slope * excess,
            {pulls[0] + first.pull(p.first_stiffness * excess), pulls[1] + second.pull(p.second_stiffness * excess)}};
    }
};

}  // namespace brisk
