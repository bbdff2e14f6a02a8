#pragma once

#include "physics/listed_term.h"

namespace brisk {

/// A force that is the same everywhere, as on a charge in a uniform field. Without an anchor it has no energy.
struct ConstantForce {
    static constexpr int atom_count = 1;

    template <class Real>
    struct Parameters {
        Vec3<Real> force;
    };

    static Parameters<double> prepare(const Vec3d& force) { return {force}; }

    template <class Real>
    static ListedTerm<Real, 1> evaluate(const Arms<Real, 1>& arms, const Parameters<Real>& p) {
        return {-dot(p.force, arms[0]), {p.force}};
    }
};

}  // namespace brisk
