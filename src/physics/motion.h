#pragma once

#include "base/vec3.h"
#include "physics/number.h"

namespace brisk {

/// What a per-atom stage of the time step reads and changes.
template <class Real>
struct MovingAtom {
    Vec3<Real> position, velocity, force;
    Real inverse_mass;
};

/// The same, with what the stages of molecular runs need besides.
template <class Real>
struct BathedAtom : MovingAtom<Real> {
    Vec3<Real> start;  ///< The position at which the last forces were computed.
    Vec3<Real> noise;  ///< Fresh standard normal numbers.
    Real damping;      ///< The share of its velocity that friction takes in one step.
    Real thermal_energy;
};

struct Kick {
    double time;

    template <class Real>
    void apply(MovingAtom<Real>& atom) const {
        atom.velocity += (uniform<Real>(time) * atom.inverse_mass) * atom.force;
    }
};

struct Drift {
    double time;

    template <class Real>
    void apply(MovingAtom<Real>& atom) const {
        atom.position += uniform<Real>(time) * atom.velocity;
    }
};

/// Takes back the motion along one axis.
struct Freeze {
    int axis;

    template <class Real>
    void apply(BathedAtom<Real>& atom) const {
        atom.position[axis] = atom.start[axis];
        atom.velocity[axis] = Real(0.0);
    }
};

/// Langevin friction and noise, as one impulse that came `time` ago.
struct Friction {
    double time;

    template <class Real>
    void apply(BathedAtom<Real>& atom) const {
        const Real spread = sqrt(atom.damping * (2.0 - atom.damping) * atom.thermal_energy * atom.inverse_mass);
        const Vec3<Real> change = spread * atom.noise - atom.damping * atom.velocity;
        atom.velocity += change;
        atom.position += uniform<Real>(time) * change;
    }
};

}  // namespace brisk
