#pragma once

#include "physics/site/site.h"

namespace brisk {

/// In the plane of three parents, at a fixed distance from the first and a fixed angle to the second. A positive angle
/// turns towards the third.
struct FixedAngleSite {
    static constexpr int atom_count = 4;

    template <class Real>
    struct Parameters {
        Real along, across;
    };

    static Parameters<double> prepare(double angle, double distance) {
        return {distance * cos(angle), distance * sin(angle)};
    }

    template <class Real>
    static Vec3<Real> place(const SiteArms<Real, 4>& arms, const Parameters<Real>& p) {
        const Parts<Real> parts(arms, p);
        return parts.along.result() + parts.across.result();
    }

    template <class Real>
    static SiteArms<Real, 4> spread(const SiteArms<Real, 4>& arms, const Vec3<Real>& force, const Parameters<Real>& p) {
        const Parts<Real> parts(arms, p);
        const Vec3<Real> on_across = parts.across.pass_back(force);
        const Real lengthwise = dot(on_across, arms[0]) * square(parts.along.inverse);
        const Vec3<Real> on_third = on_across - lengthwise * arms[0];
        return {parts.along.pass_back(force) - parts.projection * on_third - lengthwise * parts.across.vector,
                on_third};
    }

private:
    template <class Real>
    struct Parts {
        Parts(const SiteArms<Real, 4>& arms, const Parameters<Real>& p)
            : along(arms[0], p.along),
              projection(dot(arms[0], arms[1]) * square(along.inverse)),
              across(arms[1] - projection * arms[0], p.across) {}

        Rescaled<Real> along;
        Real projection;  ///< Of the second arm, as a multiple of the first.
        Rescaled<Real> across;
    };
};

}  // namespace brisk
