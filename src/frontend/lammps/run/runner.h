#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "engine/options.h"
#include "frontend/lammps/formula/snapshot.h"
#include "frontend/lammps/output/output.h"

namespace brisk {
class Simulation;
struct Protocol;
struct RunListener;
struct RunReport;
struct System;
}  // namespace brisk

namespace brisk::lammps {

/// Hands a script's system to the engine, and keeps what the last run left.
class Runner {
public:
    explicit Runner(const EngineOptions& options);
    ~Runner();

    /// Takes the protocol's steps. Outputs get no snapshot before `first_output_step`.
    RunReport advance(Job& job, const Protocol& protocol, std::span<const std::unique_ptr<Output>> outputs,
                      std::int64_t first_output_step, const RunListener& listener);

    Snapshot between_runs(Job& job, Needs needs);
    void forget();

    RunWindow window;

private:
    void translate(Job& job);
    bool has_results_for(const World& world, Needs needs) const;
    void measure(Job& job, Needs needs);

    std::unique_ptr<System> system_;  ///< A back end may look at it until it gets the next.
    std::unique_ptr<Simulation> simulation_;
    Frame results_;
    std::optional<std::int64_t> results_revision_;
};

}  // namespace brisk::lammps
