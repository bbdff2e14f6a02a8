#pragma once

// The shapes of regions, whose sizes are doubles on the host and Expressions in a step program.

#include <optional>
#include <vector>

#include "frontend/lammps/formula/arithmetic.h"
#include "frontend/lammps/state/geometry.h"
#include "frontend/lammps/state/region.h"

namespace brisk::lammps::shapes {

template <class Real>
struct Block {
    Vec3<Real> lo, hi;

    auto contains(const Vec3<Real>& p) const {
        return both(between(lo.x, p.x, hi.x), both(between(lo.y, p.y, hi.y), between(lo.z, p.z, hi.z)));
    }
};

template <class Real>
struct Sphere {
    Vec3<Real> center;
    Real radius;

    auto contains(const Vec3<Real>& p) const { return sqrt(squared_length(p - center)) <= radius; }
};

template <class Real>
struct Ellipsoid {
    Vec3<Real> center, half;
    int dimension;

    auto contains(const Vec3<Real>& p) const {
        const Real depth = dimension == 3 ? half.z : 1.0;
        // Multiplied out, so that points on the surface with whole coordinates stay exact.
        const Vec3<Real> stretch{half.y * depth, half.x * depth, dimension == 3 ? half.x * half.y : 0.0};
        return squared_length(scaled(stretch, p - center)) <= half.x * half.x * half.y * half.y * depth * depth;
    }
};

template <class Real>
struct Plane {
    Vec3<Real> point, normal;

    auto contains(const Vec3<Real>& p) const { return dot(p - point, normal) >= 0.0; }
};

/// A cylinder, or a cone if it has an upper radius.
template <class Real>
struct Column {
    int axis;
    Vec3<Real> center;
    Real lower_radius;
    std::optional<Real> upper_radius;
    Real lo, hi;

    Vec3<Real> radial(const Vec3<Real>& p) const {
        Vec3<Real> offset = p - center;
        offset[axis] = 0.0;
        return offset;
    }

    auto contains(const Vec3<Real>& p) const {
        const Real taper = upper_radius ? (p[axis] - lo) * (*upper_radius - lower_radius) / (hi - lo) : 0.0;
        return both(between(lo, p[axis], hi), sqrt(squared_length(radial(p))) <= lower_radius + taper);
    }
};

template <class Real>
struct Prism {
    Block<Real> corners;  ///< Before tilting.
    Vec3<Real> tilts;     ///< xy, xz and yz.

    Vec3<Real> fractional(const Vec3<Real>& p) const {
        const Vec3<Real> d = p - corners.lo, lengths = corners.hi - corners.lo;
        const Real c = d.z / lengths.z;
        const Real b = (d.y - tilts.z * c) / lengths.y;
        return {(d.x - tilts.x * b - tilts.y * c) / lengths.x, b, c};
    }

    auto contains(const Vec3<Real>& p) const { return Block<Real>{{}, {1.0, 1.0, 1.0}}.contains(fractional(p)); }
};

Bounds bounds_of(const Block<double>& block);
Bounds bounds_of(const Sphere<double>& sphere);
Bounds bounds_of(const Ellipsoid<double>& ellipsoid);
Bounds bounds_of(const Plane<double>& plane);
Bounds bounds_of(const Column<double>& column);
Bounds bounds_of(const Prism<double>& prism);

/// Each leads from the surface to the point, which must be on the stated side: see TracedRegion::contacts.
using Offsets = std::vector<Vec3<Expression>>;
Vec3<Expression> shortest(const Offsets& offsets);
Offsets offsets_from(const Block<Expression>& block, const Vec3<Expression>& p, bool inside);
Offsets offsets_from(const Sphere<Expression>& sphere, const Vec3<Expression>& p, bool inside);
Offsets offsets_from(const Ellipsoid<Expression>& ellipsoid, const Vec3<Expression>& p, bool inside);
Offsets offsets_from(const Plane<Expression>& plane, const Vec3<Expression>& p, bool inside);
Offsets offsets_from(const Column<Expression>& column, const Vec3<Expression>& p, bool inside);
Offsets offsets_from(const Prism<Expression>& prism, const Vec3<Expression>& p, bool inside);

template <template <class> class Shape>
Region region_of(const Shape<double>& shape) {
    return {[shape](const Vec3d& p) { return shape.contains(p); }, bounds_of(shape)};
}

template <template <class> class Shape>
TracedRegion region_of(const Shape<Expression>& shape) {
    return {[shape](const Vec3<Expression>& p) { return shape.contains(p); },
            [shape](const Vec3<Expression>& p, bool from_inside) {
                const Expression is_inside = shape.contains(p);
                std::vector<Contact> contacts;
                for (const Vec3<Expression>& offset : offsets_from(shape, p, from_inside)) {
                    contacts.push_back({from_inside ? is_inside : opposite(is_inside), offset});
                }
                return contacts;
            }};
}

/// A turn about an axis, and then a shift.
template <class Real>
struct Motion {
    Vec3<Real> shift, pivot, axis{0.0, 0.0, 1.0};
    Real angle = 0.0;

    Vec3<Real> undo(const Vec3<Real>& position) const {
        return pivot + rotated(position - shift - pivot, axis, -angle);
    }
};

Region moved(const Region& region, const Motion<double>& motion);
TracedRegion moved(const TracedRegion& region, const Motion<Expression>& motion);
Region outside_of(const Region& region);
TracedRegion outside_of(const TracedRegion& region);
/// Their union, or else their intersection.
Region joined(const std::vector<Region>& parts, bool unites);
TracedRegion joined(const std::vector<TracedRegion>& parts, bool unites);

}  // namespace brisk::lammps::shapes
