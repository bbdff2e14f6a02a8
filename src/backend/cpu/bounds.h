#pragma once

#include <algorithm>
#include <limits>

#include "base/vec3.h"

namespace brisk::cpu {

/// An axis-aligned box, empty at first.
struct Bounds {
    static constexpr double infinity = std::numeric_limits<double>::infinity();

    Vec3d lower{infinity, infinity, infinity};
    Vec3d upper{-infinity, -infinity, -infinity};

    Vec3d extent() const { return upper - lower; }
    Bounds shifted(const Vec3d& shift) const { return {lower + shift, upper + shift}; }
    Bounds widened(double margin) const {
        return {lower - Vec3d{margin, margin, margin}, upper + Vec3d{margin, margin, margin}};
    }

    void include(const Vec3d& point) { include(Bounds{point, point}); }
    void include(const Bounds& b) {
        lower = {std::min(lower.x, b.lower.x), std::min(lower.y, b.lower.y), std::min(lower.z, b.lower.z)};
        upper = {std::max(upper.x, b.upper.x), std::max(upper.y, b.upper.y), std::max(upper.z, b.upper.z)};
    }

    friend double squared_gap(const Bounds& a, const Bounds& b) {
        const Vec3d below = a.lower - b.upper;
        const Vec3d above = b.lower - a.upper;
        return squared_length(Vec3d{std::max({below.x, above.x, 0.0}), std::max({below.y, above.y, 0.0}),
                                    std::max({below.z, above.z, 0.0})});
    }
};

}  // namespace brisk::cpu
