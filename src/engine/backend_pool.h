#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "engine/options.h"
#include "plan/backend.h"

namespace brisk {

/// The back end for one run, with the system loaded.
struct BackendChoice {
    Backend& backend;
    std::string description;  ///< A line for the log.
    StepPlan plan;
    Precision precision;
    int threads;
    /// Steps between two looks at the clock. It depends on the system alone, so that it adds no chance.
    std::int64_t steps_per_batch;
    bool is_gpu;

    /// Whether the same load gives the same bits.
    bool is_repeatable() const { return !is_gpu || plan.is_reproducible; }
};

/// Opens back ends on first use and keeps them.
class BackendPool {
public:
    BackendPool(const EngineOptions& options, bool builds_on_last_job)
        : options_(options), builds_on_last_job_(builds_on_last_job) {}

    BackendChoice load(const System& system, const State& state, const Protocol& protocol);
    /// For about `count` force computations, each at new positions.
    BackendChoice load_for_evaluations(const System& system, const State& state, std::int64_t count,
                                       std::shared_ptr<const StepProgram> program);

    const BackendChoice& last() const { return *last_; }

    /// Says that the last job has ended without a fault, so that the next may build on it.
    void note_good_end() { may_reload_ = builds_on_last_job_; }
    void note_new_system() { may_reload_ = false; }

    /// Whether the next job, of this many time steps, would go to a GPU if it is within its limits.
    bool would_use_gpu(std::size_t atoms, std::int64_t steps);
    int cpu_threads() const;

private:
    /// `work` is the job's size in time steps.
    BackendChoice load_fastest(const System& system, const State& state, const Protocol& protocol, double work);
    BackendChoice load_on(BackendKind kind, const System& system, const State& state, const Protocol& protocol);
    BackendKind fastest_for(std::size_t atoms, double steps);
    Precision precision_for(const System& system, std::int64_t steps) const;
    std::unique_ptr<Backend> open(BackendKind kind) const;

    EngineOptions options_;
    bool builds_on_last_job_;
    std::map<BackendKind, std::unique_ptr<Backend>> opened_;
    std::optional<BackendKind> best_hardware_;
    double atom_steps_so_far_ = 0;
    std::optional<BackendChoice> last_;
    bool may_reload_ = false;
};

}  // namespace brisk
