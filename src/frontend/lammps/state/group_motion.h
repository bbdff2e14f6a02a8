#pragma once

#include <span>

#include "base/tensor.h"
#include "frontend/lammps/state/world.h"

namespace brisk::lammps {

/// Collective motion of some atoms, from unwrapped positions. Masses are in the script's units.
struct GroupMotion {
    const World& world;
    Box box;
    std::span<const Vec3d> positions;
    std::span<const Vec3i> images;
    std::span<const Vec3d> velocities;
    Groups group;
    std::optional<Region> region;

    /// A group as it stands between runs.
    static GroupMotion of(const World& world, Groups group) {
        return {world, world.domain.box(), world.atoms.positions, world.atoms.images, world.atoms.velocities, group};
    }

    bool has(std::size_t atom) const {
        return world.atoms.in(atom, group) && (!region || region->contains(positions[atom]));
    }
    Vec3d unwrapped(std::size_t atom) const { return box.unwrapped(positions[atom], images[atom]); }

    /// Adds up `term(atom)` over the members.
    template <class Term>
    auto sum(const Term& term) const {
        decltype(term(std::size_t{})) total{};
        for (std::size_t atom = 0; atom < world.atoms.size(); ++atom) {
            if (has(atom)) {
                total += term(atom);
            }
        }
        return total;
    }

    double mass() const;
    Vec3d center() const;
    Vec3d center_velocity() const;
    /// The sum of m v v^T, as an energy.
    Tensor twice_kinetic() const;
    /// These three are about the centre of mass.
    Vec3d angular_momentum() const;
    Tensor inertia() const;
    Vec3d angular_velocity() const;
};

}  // namespace brisk::lammps
