#pragma once

#include "frontend/lammps/fix/program.h"
#include "frontend/lammps/state/geometry.h"

namespace brisk::lammps {

/// GroupMotion in a step program.
struct TracedGroup {
    AtomView atoms;
    double mass_to_model;

    Expression count() const { return atoms.sum(Expression(1.0)); }
    Expression atom_mass() const { return atoms.mass() * (1 / mass_to_model); }
    Expression mass() const { return atoms.sum(atom_mass()); }
    /// Zero if there are no atoms.
    Expression per_mass() const {
        const Expression total = mass();
        return select(total > 0.0, 1.0 / total, 0.0);
    }
    Vector center() const { return per_mass() * atoms.sum(atom_mass() * atoms.unwrapped()); }
    Vector center_velocity() const { return per_mass() * atoms.sum(atom_mass() * atoms.velocity()); }
    /// From the centre to any one atom.
    Vector arm() const { return atoms.unwrapped() - center(); }
    Vector angular_momentum() const { return atoms.sum(atom_mass() * cross(arm(), atoms.velocity())); }
    Symmetric<Expression> inertia() const {
        const Vector r = arm();
        return inertia_from(atoms.sum(outer(atom_mass() * r, r)));
    }
    Vector angular_velocity() const { return angular_velocity_of(inertia(), angular_momentum()); }
};

}  // namespace brisk::lammps
