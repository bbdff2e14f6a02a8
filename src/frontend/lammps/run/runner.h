#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "engine/options.h"
#include "frontend/lammps/formula/snapshot.h"
#include "frontend/lammps/output/output.h"
#include "frontend/lammps/run/run_taker.h"
#include "plan/long_range/splitting_wish.h"

namespace brisk {
class Simulation;
struct Minimisation;
struct MinimisationListener;
struct MinimisationReport;
struct RunListener;
struct RunReport;
struct System;
}  // namespace brisk

namespace brisk::lammps {

class Translation;

/// Hands a script's system to the engine, and keeps what the last run left.
class Runner {
public:
    Runner(const EngineOptions& options, SplittingWish splitting);
    ~Runner();

    /// Takes that many steps, or fewer if an output asks for a pause. Outputs get no snapshot before
    /// `first_output_step`.
    RunReport advance(Job& job, std::int64_t steps, std::span<const std::unique_ptr<Output>> outputs,
                      std::int64_t first_output_step, const RunListener& listener);

    /// Moves the atoms to a minimum under the fixes' forces, and the step on by the iterations.
    MinimisationReport minimise(Job& job, Minimisation settings, std::span<const std::unique_ptr<Output>> outputs,
                                const MinimisationListener& listener);

    Snapshot between_runs(Job& job, Needs needs);
    void forget();
    /// The next steps owe nothing to earlier lists and tuning, and so equal those of a job that starts here.
    void start_afresh();
    /// Follows each command that may have changed the system, a run included.
    void forget_measurements();
    /// Whether a signal or the embedding program wants the script to end.
    bool should_stop() const;

    /// What the engine was last given.
    const System& system() const;
    const Translation& translation() const { return *translation_; }

    RunWindow window;
    RunTaker run_taker;
    /// As in LAMMPS, the results of a run stay until the next, whatever changes in between.
    bool keeps_stale_results = true;
    // For a program that embeds the script. Each may be empty.
    std::function<bool()> is_interrupted;
    std::function<void(std::int64_t step, std::span<const std::string> headings, std::span<const double> values)>
        take_thermo_row;
    std::shared_ptr<Minimisation> minimiser;  ///< What min_style and min_modify have set, if anything.
    bool is_halted = false;                   ///< Whether fix halt has ruled out further runs.

    /// With `skips_steps`, this is thrown by a run that has been set up in full.
    struct StepsSkipped {};
    bool skips_steps = false;

private:
    struct Results {
        Frame frame;
        std::optional<std::int64_t> atoms_revision;  ///< Empty while there are none.
        EnergyParts energies;

        bool meet(Needs needs, const Atoms& atoms) const;
    };

    void translate(Job& job, std::int64_t steps, bool minimises);
    Results results_of(Frame frame, const Atoms& atoms) const;
    /// Lends the world to `work(protocol, state, observers)`, which gives a report.
    template <class Work>
    auto hand_over(Job& job, bool minimises, std::span<const std::unique_ptr<Output>> outputs,
                   std::int64_t first_output_step, const Work& work);
    void measure(Job& job, Needs needs);

    std::unique_ptr<Translation> translation_;  ///< A back end may look at its system until it gets the next.
    std::unique_ptr<Simulation> simulation_;
    Results last_run_, measured_;
    bool has_just_run_ = false;
};

}  // namespace brisk::lammps
