#include "frontend/lammps/state/group_motion.h"

namespace brisk::lammps {
namespace {

Vec3d per_mass(const Vec3d& moment, double mass) {
    return mass > 0 ? Vec3d{moment.x / mass, moment.y / mass, moment.z / mass} : Vec3d{};
}

}  // namespace

double GroupMotion::mass() const {
    return sum([&](std::size_t atom) { return world.mass_of(atom); });
}

Vec3d GroupMotion::center() const {
    return per_mass(sum([&](std::size_t atom) { return world.mass_of(atom) * unwrapped(atom); }), mass());
}

Vec3d GroupMotion::center_velocity() const {
    return per_mass(sum([&](std::size_t atom) { return world.mass_of(atom) * velocities[atom]; }), mass());
}

Tensor GroupMotion::twice_kinetic() const {
    return world.units.mass_to_model *
           sum([&](std::size_t atom) { return world.mass_of(atom) * outer(velocities[atom], velocities[atom]); });
}

Vec3d GroupMotion::angular_momentum() const {
    const Vec3d origin = center();
    return sum(
        [&](std::size_t atom) { return world.mass_of(atom) * cross(unwrapped(atom) - origin, velocities[atom]); });
}

Tensor GroupMotion::inertia() const {
    const Vec3d origin = center();
    const Tensor s = sum([&](std::size_t atom) {
        const Vec3d arm = unwrapped(atom) - origin;
        return world.mass_of(atom) * outer(arm, arm);
    });
    return {s.yy + s.zz, s.xx + s.zz, s.xx + s.yy, -s.xy, -s.xz, -s.yz};
}

Vec3d GroupMotion::angular_velocity() const {
    const Tensor moments = inertia();
    const double size = moments.trace() / 2;
    if (size == 0) {
        return {};
    }
    const Vec3d momentum = (1 / size) * angular_momentum();
    const Tensor t = (1 / size) * moments;
    const Vec3d a{t.xx, t.xy, t.xz}, b{t.xy, t.yy, t.yz}, c{t.xz, t.yz, t.zz};
    const double determinant = dot(a, cross(b, c));
    // Atoms on a line have the same moment, `size`, about every axis that they can turn around.
    if (determinant < 1e-12) {
        return momentum;
    }
    return (1 / determinant) *
           Vec3d{dot(momentum, cross(b, c)), dot(momentum, cross(c, a)), dot(momentum, cross(a, b))};
}

}  // namespace brisk::lammps
