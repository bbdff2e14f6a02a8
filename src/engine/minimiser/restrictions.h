#pragma once

#include <optional>

#include "engine/minimiser/field_math.h"
#include "plan/constraint_solver.h"

namespace brisk::minimiser {

/// What keeps atoms from moving freely: constraints, frozen axes, and being a virtual site. All atoms weigh the same,
/// which makes the projections orthogonal.
class Restrictions {
public:
    Restrictions(const System& system, const std::array<GroupMask, 3>& frozen);

    /// Corrects `positions`, which were reached from `before`. Gives an atom whose constraints cannot be met, if any.
    std::optional<std::size_t> restore(const Box& box, const Field& before, Field& positions) const;

    /// Leaves the part of `field` along which atoms may move. For forces, the virial is that of the constraints.
    ConstraintOutcome project(const Box& box, const Field& positions, Field& field) const;

private:
    struct FrozenAxis {
        std::size_t atom;
        int axis;
    };

    /// Alternates `constrain` with setting the frozen parts of `field` to `rest(atom)`, until the two agree.
    template <class Constrain, class Rest>
    ConstraintOutcome alternate(Field& field, const Constrain& constrain, const Rest& rest) const;

    const System& system_;
    std::vector<FrozenAxis> frozen_;
    ConstraintPlan constraints_;
};

}  // namespace brisk::minimiser
