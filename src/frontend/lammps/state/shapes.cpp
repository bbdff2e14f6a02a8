#include "frontend/lammps/state/shapes.h"

#include <algorithm>
#include <array>

namespace brisk::lammps::shapes {
namespace {

using Vector = Vec3<Expression>;

/// Stands for the offset from a face that has no one nearest point, as a sphere has none from its centre.
constexpr double out_of_reach = 1e15;

Vector choose(const Expression& condition, const Vector& if_true, const Vector& if_false) {
    return {select(condition, if_true.x, if_false.x), select(condition, if_true.y, if_false.y),
            select(condition, if_true.z, if_false.z)};
}

Vector where(const Expression& condition, const Vector& offset) { return choose(condition, offset, {out_of_reach}); }

Vector along(int axis, const Expression& length) {
    Vector vector;
    vector[axis] = length;
    return vector;
}

Expression clamped(const Expression& x, const Expression& lo, const Expression& hi) { return min(max(x, lo), hi); }

Vector from_segment(const Vector& start, const Vector& edge, const Vector& p) {
    const Expression length = squared_length(edge);
    return p - start - clamped(dot(p - start, edge) * select(length > 0.0, 1.0 / length, 0.0), 0.0, 1.0) * edge;
}

template <class Part, class Point>
auto is_in_joined(const std::vector<Part>& parts, bool unites, const Point& p, const Part* left_out = nullptr) {
    auto holds = static_cast<decltype(parts[0].contains(p))>(!unites);
    for (const Part& part : parts) {
        if (&part != left_out) {
            holds = unites ? either(holds, part.contains(p)) : both(holds, part.contains(p));
        }
    }
    return holds;
}

}  // namespace

Vector shortest(const Offsets& offsets) {
    Vector best = offsets[0];
    for (std::size_t index = 1; index < offsets.size(); ++index) {
        best = choose(squared_length(offsets[index]) < squared_length(best), offsets[index], best);
    }
    return best;
}

Bounds bounds_of(const Block<double>& block) { return {block.lo, block.hi}; }
Bounds bounds_of(const Plane<double>& /*plane*/) { return {}; }

Bounds bounds_of(const Ellipsoid<double>& ellipsoid) {
    return {ellipsoid.center - ellipsoid.half, ellipsoid.center + ellipsoid.half};
}

Bounds bounds_of(const Sphere<double>& sphere) {
    return bounds_of(Ellipsoid<double>{sphere.center, sphere.radius * Vec3d{1, 1, 1}});
}

Bounds bounds_of(const Column<double>& column) {
    Bounds bounds =
        bounds_of(Sphere<double>{column.center, std::max(column.lower_radius, column.upper_radius.value_or(0))});
    bounds.lo[column.axis] = column.lo;
    bounds.hi[column.axis] = column.hi;
    return bounds;
}

Bounds bounds_of(const Prism<double>& prism) {
    const Vec3d& tilts = prism.tilts;
    return Domain{.lo = prism.corners.lo, .hi = prism.corners.hi, .xy = tilts.x, .xz = tilts.y, .yz = tilts.z}.bounds();
}

Offsets offsets_from(const Block<Expression>& block, const Vector& p, bool inside) {
    Offsets faces;
    Vector outside;
    for (int axis = 0; axis < 3; ++axis) {
        for (const Expression& face : {block.lo[axis], block.hi[axis]}) {
            if (std::abs(face.constant().value_or(0)) < out_of_reach) {
                faces.push_back(along(axis, p[axis] - face));
            }
        }
        outside[axis] = p[axis] - clamped(p[axis], block.lo[axis], block.hi[axis]);
    }
    return inside ? faces : Offsets{outside};
}

Offsets offsets_from(const Sphere<Expression>& sphere, const Vector& p, bool /*inside*/) {
    const Vector radial = p - sphere.center;
    const Expression distance = sqrt(squared_length(radial));
    return {where(distance > 0.0, (1.0 - sphere.radius / distance) * radial)};
}

/// The nearest point is h^2 y / (h^2 + t) along each half-axis h, for the t that puts it on the surface. Newton's
/// method on the inverse of its scaled length, which is nearly linear in t, approaches that t from below.
Offsets offsets_from(const Ellipsoid<Expression>& ellipsoid, const Vector& p, bool /*inside*/) {
    constexpr int iterations = 10;
    constexpr double off_plane = 1e-9;  // On a plane of symmetry the nearest point may be either of two.
    const Vector& h = ellipsoid.half;
    const Expression least = square(min(min(h.x, h.y), ellipsoid.dimension == 3 ? h.z : h.y));
    Vector y, excess, offset;
    Expression shifted = 0.0;  // t + least, which keeps its digits.
    for (int axis = 0; axis < ellipsoid.dimension; ++axis) {
        const Expression given = p[axis] - ellipsoid.center[axis];
        y[axis] = select(abs(given) < off_plane * h[axis], off_plane * h[axis], given);
        excess[axis] = square(h[axis]) - least;
        shifted = max(shifted, h[axis] * abs(y[axis]) - excess[axis]);
    }
    for (int iteration = 0; iteration < iterations; ++iteration) {
        Expression sum, slope;
        for (int axis = 0; axis < ellipsoid.dimension; ++axis) {
            const Expression inverse = 1.0 / (shifted + excess[axis]);
            const Expression term = square(h[axis] * y[axis] * inverse);
            sum += term;
            slope += term * inverse;
        }
        shifted += sum * (sqrt(sum) - 1.0) / slope;
    }
    for (int axis = 0; axis < ellipsoid.dimension; ++axis) {
        offset[axis] = y[axis] * (shifted - least) / (shifted + excess[axis]);
    }
    return {offset};
}

Offsets offsets_from(const Plane<Expression>& plane, const Vector& p, bool /*inside*/) {
    return {dot(p - plane.point, plane.normal) * plane.normal};
}

/// It works in the half-plane through the axis and the point, with x outwards and y along the axis.
Offsets offsets_from(const Column<Expression>& column, const Vector& p, bool inside) {
    const Vector radial = column.radial(p);
    const Expression distance = sqrt(squared_length(radial));
    const Expression& height = p[column.axis];
    const Vector outwards = select(distance > 0.0, 1.0 / distance, 0.0) * radial;
    const auto in_space = [&](const Vector& flat) { return flat.x * outwards + along(column.axis, flat.y); };
    const Expression upper_radius = column.upper_radius.value_or(column.lower_radius);
    const Vector side =
        column.upper_radius
            ? from_segment({column.lower_radius, column.lo},
                           {upper_radius - column.lower_radius, column.hi - column.lo}, {distance, height})
            : Vector{distance - column.lower_radius, inside ? 0.0 : height - clamped(height, column.lo, column.hi)};
    if (!inside) {
        return {in_space(shortest({side,
                                   {max(distance - column.lower_radius, 0.0), height - column.lo},
                                   {max(distance - upper_radius, 0.0), height - column.hi}}))};
    }
    Offsets faces{where(distance > 0.0, in_space(side))};
    for (const Expression& end : {column.lo, column.hi}) {
        if (std::abs(end.constant().value_or(0)) < out_of_reach) {
            faces.push_back(along(column.axis, height - end));
        }
    }
    return faces;
}

Offsets offsets_from(const Prism<Expression>& prism, const Vector& p, bool inside) {
    const Vector lengths = prism.corners.hi - prism.corners.lo;
    const std::array<Vector, 3> edges{Vector{lengths.x}, Vector{prism.tilts.x, lengths.y},
                                      Vector{prism.tilts.y, prism.tilts.z, lengths.z}};
    Offsets offsets;
    for (int axis = 0; axis < 3; ++axis) {
        const int u = (axis + 1) % 3, v = (axis + 2) % 3;
        const Vector normal = cross(edges[u], edges[v]);
        for (const Vector& corner : {prism.corners.lo, prism.corners.lo + edges[axis]}) {
            const Vector face = dot(p - corner, normal) * (1.0 / squared_length(normal)) * normal;
            if (inside) {
                offsets.push_back(face);
                continue;
            }
            const Vector foot = prism.fractional(p - face);
            offsets.push_back(
                where(both(between<Expression>(0.0, foot[u], 1.0), between<Expression>(0.0, foot[v], 1.0)), face));
            offsets.push_back(from_segment(corner, edges[u], p));
            offsets.push_back(from_segment(corner + edges[v], edges[u], p));
        }
    }
    return inside ? offsets : Offsets{shortest(offsets)};
}

Region moved(const Region& region, const Motion<double>& motion) {
    return {[motion, at_rest = region.contains](const Vec3d& p) { return at_rest(motion.undo(p)); }};
}

TracedRegion moved(const TracedRegion& region, const Motion<Expression>& motion) {
    return {[=](const Vector& p) { return region.contains(motion.undo(p)); },
            [=](const Vector& p, bool from_inside) {
                std::vector<Contact> contacts = region.contacts(motion.undo(p), from_inside);
                for (Contact& contact : contacts) {
                    contact.away = rotated(contact.away, motion.axis, motion.angle);
                }
                return contacts;
            }};
}

Region outside_of(const Region& region) {
    return {[inner = region.contains](const Vec3d& p) { return !inner(p); }};
}

TracedRegion outside_of(const TracedRegion& region) {
    return {[=](const Vector& p) { return opposite(region.contains(p)); },
            [=](const Vector& p, bool from_inside) { return region.contacts(p, !from_inside); }};
}

Region joined(const std::vector<Region>& parts, bool unites) {
    Bounds bounds = unites ? Bounds::nothing() : Bounds{};
    for (const Region& part : parts) {
        if (unites) {
            bounds.include(part.bounds.lo);
            bounds.include(part.bounds.hi);
        } else {
            bounds = bounds.overlap(part.bounds);
        }
    }
    return {[=](const Vec3d& p) { return is_in_joined(parts, unites, p); }, bounds};
}

TracedRegion joined(const std::vector<TracedRegion>& parts, bool unites) {
    return {
        [=](const Vector& p) { return is_in_joined(parts, unites, p); },
        [=](const Vector& p, bool from_inside) {
            std::vector<Contact> contacts;
            for (const TracedRegion& part : parts) {
                for (const Contact& contact : part.contacts(p, from_inside)) {
                    const Expression in_others = is_in_joined(parts, unites, p - contact.away, &part);
                    contacts.push_back({both(contact.exists, unites ? opposite(in_others) : in_others), contact.away});
                }
            }
            return contacts;
        }};
}

}  // namespace brisk::lammps::shapes
