#pragma once

#include <span>
#include <variant>
#include <vector>

#include "model/protocol.h"
#include "model/state.h"
#include "model/system.h"
#include "physics/motion.h"
#include "plan/pair_scheme.h"

namespace brisk {

struct ProgramPlan;

/// Restores constrained distances by impulses along their directions at the last forces. Velocities change by the
/// shifts over `time`.
struct ConstrainPositions {
    double time;
    double virial_per_impulse;  ///< Turns mass times shift into the force that counts in the virial; zero if none does.
};

/// Removes the velocities that would change constrained distances.
struct ConstrainVelocities {
    double time;  ///< For rattle_bond. The impulses do not count in the virial.
};

/// One part of a step. Constraints act on all atoms; the others on each atom of a group by itself.
struct Stage {
    GroupMask atoms;
    std::variant<Kick, Drift, Freeze, Friction, ConstrainPositions, ConstrainVelocities> operation;
};

/// A time step as data. Step n is, in this order:
///
///  1. forces at x(n); those on virtual sites are handed to their parents
///  2. `after_forces`, unless this is the first step after a load
///  3. the state that a frame of step n shows
///  4. without `leapfrog`: sums over velocities; the couplings that are due; the change of velocities that they ask for
///  5. `before_forces`, which lead to x(n + 1)
///  6. with `leapfrog`: as in 4; a kinetic energy for the frame or the barostat is the mean of that at 3 and that here
///  7. the change of box and positions that the barostat asks for; virtual sites are placed
///
/// The totals of step n, which the barostat reads too, hold the constraint virial of 5, and with `leapfrog` the kinetic
/// energy after it. For a frame, and for a barostat in 4, a back end gets them from a trial of 5 on the state of 3.
/// Virtual sites have an inverse mass of zero; they are also placed after a load.
struct StepPlan {
    std::vector<Stage> before_forces;
    std::vector<Stage> after_forces;
    /// An atom that moves further than this in one step has run away.
    double longest_move = 0;
    /// Whether there is more to a step than kicks, drifts, and pair and many-body layers.
    bool is_molecular = false;
    Protocol protocol;  ///< Without couplings if it has no integrators.
    /// The constant terms' part of each diagonal element of the virial, times the volume. The barostat needs it.
    double constant_virial_times_volume = 0;
    PairScheme scheme;
    /// No result may depend on a clock, or on the order in which threads happen to run.
    bool is_reproducible = false;
    /// Of the protocol's program, if it has one. There are then no stages.
    std::shared_ptr<const ProgramPlan> program;
};

/// Throws Error if the cut-off spans more periodic images than any back end could search.
StepPlan plan_step(const System& system, const State& state, const Protocol& protocol);

/// Applies a stage if it is one that such an atom can take by itself.
template <class Atom>
void apply_stage(const Stage& stage, Atom& atom) {
    std::visit(
        [&](const auto& operation) {
            if constexpr (requires { operation.apply(atom); }) {
                operation.apply(atom);
            }
        },
        stage.operation);
}

template <class Atom>
void apply_stages(std::span<const Stage> stages, GroupMask groups, Atom& atom) {
    for (const Stage& stage : stages) {
        if ((groups & stage.atoms) != 0) {
            apply_stage(stage, atom);
        }
    }
}

}  // namespace brisk
