#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "model/expression.h"

namespace brisk {

/// Work on each atom, on each body, or once. All of its expressions see the values from before the pass.
struct Pass {
    enum class Scope { atoms, bodies, once };

    struct Assignment {
        Variable target;
        Expression value;
    };

    Scope scope = Scope::atoms;
    /// To variables of the pass's own scope. It reads those, and those of wider scopes.
    std::vector<Assignment> assignments;
    /// Each sets a global variable, or from atoms also a body's column, to the sum of the values. No pass of this scope
    /// may read or sum the target again before one of the target's scope has run. But a global sum that no pass reads
    /// is a report, which a pass of interval one need only take at the last step of an `advance` and in `evaluate`.
    std::vector<Assignment> sums;
    std::int64_t interval = 1;  ///< It runs at the steps that are multiples of this.
};

/// Adds the forces that would keep the constraints if each atom moved by
/// velocity_time * velocity + squared_time * force / mass. They count in the virial.
struct HoldByForces {
    double velocity_time, squared_time;

    bool operator==(const HoldByForces&) const = default;
};

/// Removes the velocities that would change constrained distances. It does not count in the virial.
struct HoldVelocities {
    bool operator==(const HoldVelocities&) const = default;
};

using ProgramStep = std::variant<Pass, HoldByForces, HoldVelocities>;

/// A time step that a front end has spelt out. A load is followed by forces and `at_start`; a step counts the step on,
/// and runs `before_forces`, forces and `after_forces`. A frame shows the state after that, forces included. Only
/// `before_forces` may change positions or the box; if that must happen at a step's end, it happens before the next.
///
/// Constants are data to a GPU, so programs that differ only in them share their kernels. It fuses passes over atoms
/// until one of wider scope comes between. A pass that wants to stop the run gives an atom a force that is not finite.
struct StepProgram {
    std::vector<ProgramStep> at_start, before_forces, after_forces;
    std::size_t global_count = 0;
    std::size_t atom_column_count = 0;
    std::size_t body_column_count = 0;
    std::size_t body_count = 0;
    std::vector<std::int32_t> body_of_atom;  ///< Negative for an atom in none; empty if there are no bodies.
    // The engine adds these global variables to the totals of a frame, which a minimiser also sees.
    std::vector<std::uint32_t> energies;
    std::vector<std::uint32_t> virials;  ///< The first of six each.
};

}  // namespace brisk
