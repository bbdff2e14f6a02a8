#pragma once

#include <array>

#include "base/vec3.h"

namespace brisk {

/// A cell with edges a = (lx, 0, 0), b = (xy, ly, 0) and c = (xz, yz, lz). Space is unbounded along an edge that is
/// not periodic, so atoms may lie beyond it. A 2D system is not periodic along c.
struct Box {
    Vec3d origin;
    Vec3d lengths{1, 1, 1};
    double xy = 0, xz = 0, yz = 0;
    std::array<bool, 3> periodic{true, true, true};

    bool is_tilted() const { return xy != 0 || xz != 0 || yz != 0; }
    double volume() const { return lengths.x * lengths.y * lengths.z; }

    /// The vector s.x a + s.y b + s.z c.
    Vec3d span(const Vec3d& s) const {
        return {lengths.x * s.x + xy * s.y + xz * s.z, lengths.y * s.y + yz * s.z, lengths.z * s.z};
    }

    /// The inverse of span.
    Vec3d edge_multiples(const Vec3d& vector) const {
        const double c = vector.z / lengths.z;
        const double b = (vector.y - yz * c) / lengths.y;
        return {(vector.x - xy * b - xz * c) / lengths.x, b, c};
    }

    Vec3d to_fractional(const Vec3d& position) const { return edge_multiples(position - origin); }
    Vec3d from_fractional(const Vec3d& s) const { return origin + span(s); }
    Vec3d unwrapped(const Vec3d& position, const Vec3i& image) const {
        return position + span(vec3_cast<double>(image));
    }

    /// Distances between opposite faces.
    Vec3d heights() const;

    /// Moves a position into the cell along periodic edges and counts the move in `image`. One that is inside keeps
    /// its bits.
    void wrap(Vec3d& position, Vec3i& image) const;

    /// The image of a separation that spans at most half of each periodic edge.
    Vec3d nearest_image(const Vec3d& separation) const;

    /// The shortest of all images. Unlike nearest_image it holds for long separations in tilted boxes too.
    Vec3d shortest_image(const Vec3d& separation) const;

    bool operator==(const Box&) const = default;
};

}  // namespace brisk
