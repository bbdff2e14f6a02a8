#include "frontend/lammps/formula/compiled_region.h"

#include <algorithm>
#include <cmath>

#include "frontend/lammps/formula/snapshot.h"

namespace brisk::lammps {
namespace {

double wrapped(double coordinate, double lo, double hi) {
    if (coordinate >= lo && coordinate < hi) {
        return coordinate;
    }
    const double moved = coordinate - std::floor((coordinate - lo) / (hi - lo)) * (hi - lo);
    return std::max(moved < hi ? moved : moved - (hi - lo), lo);
}

/// A point's image inside the box. Whole planes of a lattice often lie on a region's surface, where the last bit
/// decides, so a triclinic box rounds as in LAMMPS: there and back through the inverse of the cell matrix.
Vec3d image_in_box(const Domain& domain, Vec3d point) {
    if (!domain.triclinic) {
        for (int axis = 0; axis < 3; ++axis) {
            point[axis] =
                domain.is_periodic(axis) ? wrapped(point[axis], domain.lo[axis], domain.hi[axis]) : point[axis];
        }
        return point;
    }
    const Box box = domain.box();
    const Vec3d l = box.lengths, d = point - box.origin;
    Vec3d s{dot(Vec3d{1 / l.x, -box.xy / (l.x * l.y), (box.yz * box.xy - l.y * box.xz) / box.volume()}, d),
            dot(Vec3d{0, 1 / l.y, -box.yz / (l.y * l.z)}, d), 1 / l.z * d.z};
    for (int axis = 0; axis < 3; ++axis) {
        s[axis] = domain.is_periodic(axis) ? wrapped(s[axis], 0, 1) : s[axis];
    }
    return box.from_fractional(s);
}

Region seen_from_box(Region region, const Domain& domain) {
    if (domain.exists) {
        region.contains = [domain, shape = region.contains](const Vec3d& p) { return shape(image_in_box(domain, p)); };
    }
    return region;
}

}  // namespace

CompiledRegion::CompiledRegion(Scope scope, std::string_view id) {
    if (id.empty()) {
        return;
    }
    recipe_ = scope.job.world.regions.at(id);
    needs_ = need::positions;
    scope.shape = Shape::scalar;
    for (const std::string& reference : recipe_->variables) {
        needs_ |= (variables_[reference] = compile_formula(scope, reference)).needs;
    }
}

std::optional<Region> CompiledRegion::at(const Snapshot& now) const {
    if (!recipe_) {
        return std::nullopt;
    }
    const auto value_of = [&](std::string_view reference) { return variables_.find(reference)->second.scalar(now); };
    return seen_from_box(recipe_->make(value_of), now.domain);
}

std::string take_region_id(Job& job, Words& words) {
    job.world.regions.take(words);
    return std::string(words[words.position() - 1]);
}

Region take_region(Job& job, Words& words) {
    const auto value_of = [&](std::string_view reference) { return evaluate_now(job, reference); };
    return seen_from_box(job.world.regions.take(words).make(value_of), job.world.domain);
}

}  // namespace brisk::lammps
