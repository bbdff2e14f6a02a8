#pragma once

#include <span>
#include <variant>
#include <vector>

#include "model/protocol.h"
#include "model/state.h"
#include "physics/motion.h"

namespace brisk {

/// Work on each atom of a group that needs no other atom.
struct AtomStage {
    GroupMask atoms;
    std::variant<Kick, Drift> operation;
};

/// A time step as data: stages, new forces, more stages.
struct StepPlan {
    std::vector<AtomStage> before_forces;
    std::vector<AtomStage> after_forces;
    /// An atom that moves further than this in one step has run away.
    double longest_move = 0;
};

/// Throws Error if the cut-off spans more periodic images than any back end could search.
StepPlan plan_step(const System& system, const State& state, const Protocol& protocol);

inline void apply_stages(std::span<const AtomStage> stages, GroupMask groups, MovingAtom<double>& atom) {
    for (const AtomStage& stage : stages) {
        if ((groups & stage.atoms) != 0) {
            std::visit([&](const auto& operation) { operation.apply(atom); }, stage.operation);
        }
    }
}

}  // namespace brisk
