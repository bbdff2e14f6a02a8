#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "engine/evaluator.h"
#include "engine/minimisation.h"
#include "engine/observer.h"
#include "engine/options.h"
#include "model/protocol.h"
#include "plan/backend.h"

namespace brisk {

/// A state that the back end was loaded with. Rounding depends on the lists, atom order and tuning that have grown from
/// it, which no checkpoint holds. So a run that takes checkpoints loads its own state at fixed steps, and one that goes
/// on from a checkpoint retraces the steps since the last of these.
struct RunAnchor {
    State state;
    std::string hardware;  ///< Retracing is of no use on any other.
};

/// A run has gone wrong after its start.
class RunFault : public Error {
public:
    RunFault(const std::string& message, State state)
        : Error(message), last_good(std::make_shared<const State>(std::move(state))) {}

    /// The message, and where that state is now.
    std::string with_saved_frame(const std::string& path) const;

    std::shared_ptr<const State> last_good;
};

/// Calls from a run to its front end, on the stepping thread. Each may be empty.
struct RunListener {
    /// Once the first frame is found to be sound and before it is observed, with a line on back end and precision.
    std::function<void(const std::string& choice)> started;
    /// A few times a second.
    std::function<void(std::int64_t steps_done, double seconds)> progressed;
    /// Between batches. Once it says yes, the run takes one more step and ends.
    std::function<bool()> should_stop;
    /// The report's times start over when the first of these two has passed.
    std::optional<std::int64_t> warm_up_steps;
    std::optional<double> warm_up_seconds;
    bool wants_pair_work = false;

    /// Between batches. If it says yes, `save_checkpoint` follows once all frames up to that step are observed.
    std::function<bool()> wants_checkpoint;
    std::function<void(const State& now, const std::optional<RunAnchor>& anchor)> save_checkpoint;
    /// For a run that goes on from a checkpoint. Observers are then also asked about the steps since the anchor.
    std::optional<RunAnchor> anchor;
    bool skips_first_frame = false;

    /// The last run has ended well, and this one has its system, its protocol but for the steps, and the state that it
    /// left. The back end then takes the steps with no new start.
    bool goes_on = false;
    std::int64_t expected_steps = 0;  ///< Of this run and those that will go on from it, for the choice of hardware.
};

struct RunReport {
    double setup_seconds = 0;
    double loop_seconds = 0;  ///< From the first step, or the end of the warm-up, until the last frame is written.
    std::int64_t timed_steps = 0;
    int threads = 1;
    BackendStatistics statistics;     ///< Its stages add up to loop_seconds.
    Frame last_frame;                 ///< With totals and forces; its state is the caller's, and is left empty here.
    std::optional<RunAnchor> anchor;  ///< For a checkpoint of the last step.
    std::int64_t audited_pairs = 0;
    PairWork pair_work;  ///< Of the last step, if the listener wants it.
};

/// Runs protocols. It keeps its back end, and so its compiled kernels, from one run to the next.
class Simulation {
public:
    /// With `until_told`, all jobs get the same System object, and `note_new_system` follows each change to it. A job
    /// that takes the same kind of steps as the last then keeps its lists and tuning.
    enum class Memory { none, until_told };

    explicit Simulation(EngineOptions options, Memory memory = Memory::none);
    ~Simulation();

    /// For choices that come before a run and depend on the hardware, such as that of a mesh.
    bool would_use_gpu(std::size_t atoms, std::int64_t steps);

    void note_new_system();

    /// Advances `state` by `protocol.steps`. Throws Error, and leaves `state` alone, if the run goes wrong.
    RunReport run(const System& system, State& state, const Protocol& protocol,
                  std::span<Observer* const> observers = {}, const RunListener& listener = {});

    /// Moves `state` to a minimum of the energy, and its step on by the iterations. Observers see the lowest point so
    /// far. Throws Error, and leaves `state` alone, if atoms overlap beyond repair.
    MinimisationReport minimise(const System& system, State& state, const Minimisation& settings,
                                std::span<Observer* const> observers = {}, const MinimisationListener& listener = {});

    /// For about `expected_count` states of the system, such as the frames of a trajectory.
    Evaluator evaluator(const System& system, const State& first, std::int64_t expected_count);

private:
    bool audit_pairs_;
    std::unique_ptr<BackendPool> backends_;
};

}  // namespace brisk
