#pragma once

// What a temperature compute counts as heat, for outputs and for thermostats.

#include <functional>
#include <string_view>

#include "base/tensor.h"
#include "frontend/lammps/compute/compute.h"
#include "frontend/lammps/fix/program.h"

namespace brisk::lammps {

/// The sum of m v v^T over a group, and what a snapshot needs for it.
Tensor twice_kinetic(const Snapshot& now, Groups group);
Needs kinetic_needs(Groups group);

/// A temperature compute's view of snapshots.
struct ThermalVelocities {
    Needs needs = need::nothing;
    /// Gives each atom's velocity without the bias. The result holds while the snapshot lives.
    std::function<std::function<Vec3d(std::size_t atom)>(const Snapshot&)> at;
};

ThermalVelocities thermal_velocities(const Scope& scope, std::string_view temperature_id);

/// A temperature compute at one point of a program. Its bias stays as it was there.
class Thermometer {
public:
    Thermometer(Program& program, std::string_view temperature_id);

    Expression degrees_of_freedom() const { return degrees_; }
    Expression twice_kinetic() const;
    Symmetric<Expression> twice_kinetic_tensor() const;

    /// Without the bias.
    Vector thermal_velocity(const AtomView& atoms) const { return thermal_(atoms); }
    void set_thermal_velocity(const AtomView& atoms, const Vector& velocity) const;
    void scale(const AtomView& atoms, const Expression& factor) const;
    /// One along the axes where the atom has heat, else zero.
    Vector counted_axes(const AtomView& atoms) const { return counted_(atoms); }

private:
    Thermometer(Program& program, const Compute& compute);

    AtomView members_;
    bool has_bias_;
    std::function<Vector(const AtomView&)> thermal_, counted_;
    Expression degrees_;
};

}  // namespace brisk::lammps
