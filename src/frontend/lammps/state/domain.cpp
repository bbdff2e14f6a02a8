#include "frontend/lammps/state/domain.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"

namespace brisk::lammps {
namespace {

/// The gap between a shrinking face and the outermost atom, as a share of the initial length.
constexpr double shrink_margin = 1e-4;
constexpr double most_images = 1e9;

}  // namespace

void Bounds::include(const Vec3d& point) {
    for (int axis = 0; axis < 3; ++axis) {
        lo[axis] = std::min(lo[axis], point[axis]);
        hi[axis] = std::max(hi[axis], point[axis]);
    }
}

Bounds Bounds::overlap(const Bounds& other) const {
    Bounds both;
    for (int axis = 0; axis < 3; ++axis) {
        both.lo[axis] = std::max(lo[axis], other.lo[axis]);
        both.hi[axis] = std::min(hi[axis], other.hi[axis]);
    }
    return both;
}

bool Domain::has_face(Face face) const {
    return std::ranges::count(lower_faces, face) + std::ranges::count(upper_faces, face) > 0;
}

Box Domain::box() const {
    return {lo, hi - lo, xy, xz, yz, {is_periodic(0), is_periodic(1), is_periodic(2) && dimension == 3}};
}

void Domain::follow(const Box& changed) {
    for (int axis = 0; axis < 3; ++axis) {
        // The sum would not always give back the same bits.
        if (changed.origin[axis] != lo[axis] || changed.lengths[axis] != hi[axis] - lo[axis]) {
            lo[axis] = changed.origin[axis];
            hi[axis] = lo[axis] + changed.lengths[axis];
        }
    }
    xy = changed.xy;
    xz = changed.xz;
    yz = changed.yz;
}

double Domain::volume() const { return (hi.x - lo.x) * (hi.y - lo.y) * (dimension == 3 ? hi.z - lo.z : 1); }

Bounds Domain::bounds() const {
    return {lo + Vec3d{std::min({0.0, xy, xz, xy + xz}), std::min(0.0, yz), 0},
            hi + Vec3d{std::max({0.0, xy, xz, xy + xz}), std::max(0.0, yz), 0}};
}

void Domain::establish() {
    if (dimension == 2 && (!is_periodic(2) || xz != 0 || yz != 0)) {
        throw Error("a 2D box must be periodic in z, with no xz or yz tilt");
    }
    initial = {lo, hi};
    for (int axis = 0; axis < 3; ++axis) {
        const double length = hi[axis] - lo[axis];
        if (!(length > 0 && std::isfinite(length))) {
            throw Error(fmt::format("the box needs {0}lo below {0}hi, but they are {1} and {2}", "xyz"[axis], lo[axis],
                                    hi[axis]));
        }
        lo[axis] -= lower_faces[axis] == Face::shrinking ? shrink_margin * length : 0;
        hi[axis] += upper_faces[axis] == Face::shrinking ? shrink_margin * length : 0;
    }
    exists = true;
}

void Domain::shrink_wrap(std::span<const Vec3d> positions) {
    if (!shrinks() || positions.empty()) {
        return;
    }
    const Box old = box();
    Bounds extent = Bounds::nothing();
    for (const Vec3d& position : positions) {
        // Shearing the tilts away leaves coordinates that compare with lo and hi.
        const Vec3d s = triclinic ? old.to_fractional(position) : Vec3d{};
        extent.include(position - Vec3d{xy * s.y + xz * s.z, yz * s.z, 0});
    }
    for (int axis = 0; axis < 3; ++axis) {
        const double margin = shrink_margin * (initial.hi[axis] - initial.lo[axis]);
        if (lower_faces[axis] == Face::shrinking) {
            lo[axis] = extent.lo[axis] - margin;
        } else if (lower_faces[axis] == Face::shrinking_to_minimum) {
            lo[axis] = std::min(extent.lo[axis] - margin, initial.lo[axis]);
        }
        if (upper_faces[axis] == Face::shrinking) {
            hi[axis] = extent.hi[axis] + margin;
        } else if (upper_faces[axis] == Face::shrinking_to_minimum) {
            hi[axis] = std::max(extent.hi[axis] + margin, initial.hi[axis]);
        }
    }
}

bool Domain::has_lost(const Vec3d& position, double margin) const {
    const Vec3d s = box().to_fractional(position);
    for (int axis = 0; axis < dimension; ++axis) {
        const double slack = margin / (hi[axis] - lo[axis]);
        if ((lower_faces[axis] == Face::fixed && s[axis] < -slack) ||
            (upper_faces[axis] == Face::fixed && s[axis] >= 1 + slack)) {
            return true;
        }
    }
    return false;
}

void Domain::wrap(Vec3d& position, Vec3i& image) const {
    const Box cell = box();
    const Vec3d s = cell.to_fractional(position);
    if (std::min({s.x, s.y, s.z}) >= 0 && std::max({s.x, s.y, s.z}) < 1) {
        return;
    }
    if (!(std::abs(s.x) + std::abs(s.y) + std::abs(s.z) < most_images)) {
        throw Error(fmt::format("the position ({:g} {:g} {:g}) is more than {:g} box lengths away", position.x,
                                position.y, position.z, most_images));
    }
    // A point a rounding error below a lower face lands on the upper one, and needs a second move.
    cell.wrap(position, image);
    cell.wrap(position, image);
}

std::string Domain::describe() const {
    const auto triple = [](const Vec3d& v) { return fmt::format("({:.8g} {:.8g} {:.8g})", v.x, v.y, v.z); };
    return fmt::format("{} box = {} to {}{}", triclinic ? "triclinic" : "orthogonal", triple(lo), triple(hi),
                       triclinic ? " with tilt " + triple({xy, xz, yz}) : "");
}

}  // namespace brisk::lammps
