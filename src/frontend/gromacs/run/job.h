#pragma once

#include "engine/simulation.h"
#include "frontend/gromacs/options.h"
#include "frontend/gromacs/output/log.h"
#include "frontend/gromacs/run/continuation.h"
#include "frontend/gromacs/run/stop_condition.h"
#include "frontend/gromacs/translate/model.h"

namespace brisk::gromacs {

/// All that a run has once its input is translated.
struct Job {
    const MdrunOptions& options;
    const RunInput& input;
    Model& model;
    Simulation& simulation;
    Log& log;
    const StopCondition& stop;
    const Continuation& continuation;

    /// The bytes of a number in .trr and .edr files.
    std::size_t real_size() const {
        return options.engine.precision == Precision::full ? sizeof(double) : sizeof(float);
    }
    void announce_hardware(const std::string& choice) const { log.announce("Running on " + choice + "\n\n"); }
    /// Writes the model's state with whole molecules, and returns the file's name. A run that was cut short adds its
    /// step.
    std::string write_state(bool is_finished) const;
    /// The same if the flags ask for it, with lines in the log.
    void write_last_configuration(bool is_finished) const;
};

inline bool wants_full_trajectory(const Parameters& parameters) {
    return parameters.nstxout > 0 || parameters.nstvout > 0 || parameters.nstfout > 0;
}

void run_dynamics(const Job& job);
void run_minimisation(const Job& job);
void run_again(const Job& job);

}  // namespace brisk::gromacs
