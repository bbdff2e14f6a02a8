#pragma once

#include <vector>

#include "frontend/lammps/arguments.h"
#include "frontend/lammps/formula/snapshot.h"
#include "physics/number.h"

namespace brisk::lammps {

/// A quantity's present value for the atoms of a group, and zero for the rest. It is computed in full first, so that a
/// command can go on to change what it was computed from.
inline std::vector<double> values_now(Job& job, const Quantity& quantity, Groups group = group_all) {
    const Snapshot now = snapshot_now(job, quantity.needs);
    const Values values = quantity.evaluate(now);
    std::vector<double> result(now.atom_count());
    for (std::size_t atom = 0; atom < result.size(); ++atom) {
        result[atom] = now.world.atoms.in(atom, group) ? values[atom] : 0;
    }
    return result;
}

/// A value that goes linearly from one level to another along a coordinate, and stays level beyond.
struct Ramp {
    double from, to;
    int along;
    double start, stop;

    /// Takes the words after the axis that the value belongs to.
    static Ramp take(Words& words) {
        const Ramp ramp{words.real("the first value"), words.real("the last value"), take_axis(words),
                        words.real("the first coordinate"), words.real("the last coordinate")};
        if (ramp.start == ramp.stop) {
            words.fail("the two coordinates must differ");
        }
        return ramp;
    }

    Ramp in_units(const Vec3d& scale, int axis) const {
        return {scale[axis] * from, scale[axis] * to, along, scale[along] * start, scale[along] * stop};
    }

    template <class Real>
    Real at(const Vec3<Real>& position) const {
        return from + min(max((position[along] - start) / (stop - start), 0.0), 1.0) * (to - from);
    }
};

}  // namespace brisk::lammps
