#include "frontend/lammps/state/group_motion.h"

#include "frontend/lammps/state/geometry.h"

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
    return inertia_from(sum([&](std::size_t atom) {
        const Vec3d arm = unwrapped(atom) - origin;
        return world.mass_of(atom) * outer(arm, arm);
    }));
}

Vec3d GroupMotion::angular_velocity() const { return angular_velocity_of(inertia(), angular_momentum()); }

}  // namespace brisk::lammps
