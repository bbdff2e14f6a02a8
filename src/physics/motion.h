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

}  // namespace brisk
