#pragma once

#include "physics/site/site.h"

namespace brisk {

/// At a fixed distance from the first parent, along (a v - u) x (b w - u), for the arms u, v and w.
struct NormalSite {
    static constexpr int atom_count = 5;

    template <class Real>
    struct Parameters {
        Real a, b, distance;
    };

    static Parameters<double> prepare(double a, double b, double distance) { return {a, b, distance}; }

    template <class Real>
    static Vec3<Real> place(const SiteArms<Real, 5>& arms, const Parameters<Real>& p) {
        return Rescaled<Real>(cross(p.a * arms[1] - arms[0], p.b * arms[2] - arms[0]), p.distance).result();
    }

    template <class Real>
    static SiteArms<Real, 5> spread(const SiteArms<Real, 5>& arms, const Vec3<Real>& force, const Parameters<Real>& p) {
        const Vec3<Real> first = p.a * arms[1] - arms[0];
        const Vec3<Real> second = p.b * arms[2] - arms[0];
        const Vec3<Real> on_normal = Rescaled<Real>(cross(first, second), p.distance).pass_back(force);
        const Vec3<Real> on_first = cross(second, on_normal);
        const Vec3<Real> on_second = cross(on_normal, first);
        return {-(on_first + on_second), p.a * on_first, p.b * on_second};
    }
};

}  // namespace brisk
