#pragma once

#include "physics/listed_term.h"

namespace brisk {

/// Holds the middle atom on the line between the others: E = k/2 |x1 - w x0 - (1 - w) x2|^2.
struct LinearAngle {
    static constexpr int atom_count = 3;

    template <class Real>
    struct Parameters {
        Real weight, stiffness;
    };

    static Parameters<double> prepare(double weight_of_first, double stiffness) { return {weight_of_first, stiffness}; }

    template <class Real>
    static ListedTerm<Real, 3> evaluate(const Arms<Real, 3>& arms, const Parameters<Real>& p) {
        const Real other_weight = 1.0 - p.weight;
        const Vec3<Real> off_line = p.weight * arms[0] - other_weight * arms[1];
        return {0.5 * p.stiffness * squared_length(off_line),
                {(-p.stiffness * p.weight) * off_line, (p.stiffness * other_weight) * off_line}};
    }
};

}  // namespace brisk
