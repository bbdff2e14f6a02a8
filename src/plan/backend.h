#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "base/error.h"
#include "model/frame.h"
#include "model/system.h"
#include "plan/precision.h"
#include "plan/step_plan.h"

namespace brisk {

/// One image of atom j that atom i takes force from if it is inside the cut-off.
struct ListedPair {
    std::int32_t i, j;
    Vec3d separation;  ///< x_i minus that image of x_j, as the force kernel computes it.
};

struct StageTime {
    std::string name;
    double seconds = 0;
};

/// What a back end did since `load`.
struct BackendStatistics {
    std::vector<StageTime> stages;  ///< Time inside `advance`.
    std::int64_t list_builds = 0;
    double skin = 0;
    std::size_t device_bytes = 0;              ///< Zero on the CPU.
    double bytes_sent = 0, messages_sent = 0;  ///< By the first of several ranks.
};

/// Adds the counts of `part`, and the times of the stages that both have.
void add_statistics(BackendStatistics& sum, const BackendStatistics& part, int sign = 1);

/// The size of the last force computation.
struct PairWork {
    double pairs_computed = 0;  ///< Each time that the kernel evaluated one, masked or not.
    double list_bytes = 0;
};

/// Thrown by a back end at the step where an atom goes wrong. The engine turns it into the user's message.
class AtomFault : public Error {
public:
    enum class Kind {
        non_finite_force,
        runaway,             ///< It moved further than StepPlan::longest_move in one step.
        out_of_reach,        ///< It has drifted further along an unbounded axis than the back end can follow.
        density_past_table,  ///< Its density is above the end of an EmbeddingLayer's density grid.
        constraint_failed,   ///< One of its constraints could not be met.
    };

    AtomFault(Kind what_happened, std::size_t atom_index, std::int64_t at_step)
        : Error("atom fault"), kind(what_happened), atom(atom_index), step(at_step) {}

    Kind kind;
    std::size_t atom;  ///< In the System's order.
    std::int64_t step;
};

/// Thrown by `load` for a job that this back end cannot do, though another may.
class BackendLimit : public Error {
public:
    using Error::Error;
};

/// Runs time steps on one kind of hardware.
class Backend {
public:
    virtual ~Backend() = default;

    /// The hardware and method, in a line for the log.
    virtual std::string description() const = 0;

    /// Starts over with a new system. Positions may lie outside the box. `system` must live until the next `load`.
    virtual void load(const System& system, const State& state, const StepPlan& plan, Precision precision) = 0;

    /// Does what `load` would with the last system and plan and this state, but faster. False if it cannot.
    virtual bool try_reload(const State& /*state*/) { return false; }

    /// Computes forces at the present positions, and whatever else `wanted` needs. Follows each `load`.
    virtual void evaluate(Fields wanted) = 0;

    /// Takes one or more steps; the last one also computes what `wanted` needs.
    virtual void advance(std::int64_t steps, Fields wanted) = 0;

    /// Energies and virials are there only if the last `evaluate` or `advance` was asked for them.
    virtual Frame snapshot(Fields wanted) = 0;

    /// The pairs that the last force computation went through, each in both directions. Special pairs may be left out.
    virtual std::vector<ListedPair> listed_pairs() = 0;

    virtual BackendStatistics statistics() const = 0;
    /// May take as long as a list build.
    virtual PairWork pair_work() { return {}; }
};

}  // namespace brisk
