#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "model/coupling.h"
#include "model/system.h"

namespace brisk {

struct StepProgram;

/// Moves a group at constant energy.
struct VelocityVerlet {
    GroupMask atoms = all_atoms;

    bool operator==(const VelocityVerlet&) const = default;
};

/// How far pair lists may fall short of holding every pair inside the cut-off.
struct ListTolerance {
    double energy_drift = 0;    ///< For each atom and unit of time.
    double pressure = 0;        ///< The error of its mean.
    double thermal_energy = 0;  ///< Of the hottest atoms that are expected.

    bool operator==(const ListTolerance&) const = default;
};

/// What to do with a system. Atoms that no integrator names stay where they are.
struct Protocol {
    std::int64_t steps = 0;
    double time_step = 0;
    std::vector<VelocityVerlet> integrators;
    /// The same trajectory, but velocities are those of half a step earlier, and the kinetic energy of a step is the
    /// mean of the half steps around it.
    bool leapfrog = false;
    double time_at_step_zero = 0;
    std::uint64_t seed = 0;
    std::array<GroupMask, 3> frozen{};  ///< For each axis, the groups that do not move along it.
    Thermostat thermostat;
    Barostat barostat;
    MomentumRemoval momentum_removal;
    std::optional<ListTolerance> list_tolerance;  ///< Without it no pair is ever missed.
    /// Takes the place of the integrators, frozen groups and couplings, which must then be left out.
    std::shared_ptr<const StepProgram> program;

    bool operator==(const Protocol&) const = default;
};

}  // namespace brisk
