#pragma once

#include "physics/site/site.h"

namespace brisk {

/// At a u + b v + c (u x v), for the arms u and v.
struct OutOfPlaneSite {
    static constexpr int atom_count = 4;

    template <class Real>
    struct Parameters {
        Real a, b, c;
    };

    static Parameters<double> prepare(double a, double b, double c) { return {a, b, c}; }

    template <class Real>
    static Vec3<Real> place(const SiteArms<Real, 4>& arms, const Parameters<Real>& p) {
        return p.a * arms[0] + p.b * arms[1] + p.c * cross(arms[0], arms[1]);
    }

    template <class Real>
    static SiteArms<Real, 4> spread(const SiteArms<Real, 4>& arms, const Vec3<Real>& force, const Parameters<Real>& p) {
        return {p.a * force + p.c * cross(arms[1], force), p.b * force + p.c * cross(force, arms[0])};
    }
};

}  // namespace brisk
