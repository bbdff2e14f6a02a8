#pragma once

#include <optional>
#include <span>

#include "base/box.h"
#include "base/tensor.h"
#include "plan/constraint_plan.h"

namespace brisk {

// Plain loops over a ConstraintPlan, in double precision. Molecules need not be whole.

struct ConstraintOutcome {
    Tensor virial;  ///< The sum of position times impulse, which is mass times shift.
    /// An atom of the first cluster or network that could not be solved. Such atoms are left as they were.
    std::optional<std::size_t> failed_atom;
};

/// Restores the distances in `positions` by impulses along the bonds of `before`, which must be another array.
ConstraintOutcome constrain_positions(const ConstraintPlan& plan, const Box& box, std::span<const Vec3d> before,
                                      std::span<Vec3d> positions);

/// Removes the velocities that would change the distances. With a plan whose inverse masses are one or zero, it
/// projects forces, and gives the virial of the constraint forces.
ConstraintOutcome constrain_velocities(const ConstraintPlan& plan, const Box& box, std::span<const Vec3d> positions,
                                       std::span<Vec3d> velocities);

}  // namespace brisk
