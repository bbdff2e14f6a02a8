#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "frontend/lammps/output/output.h"
#include "frontend/lammps/restart/kept_state.h"

namespace brisk::lammps {

class Fix;
struct Compute;

/// What the restart command has asked for, and what read_restart holds in trust.
struct Restarts {
    struct Series {
        Interval interval;
        std::vector<std::string> paths;  ///< Used in turn. A * stands for the step.
        std::size_t written = 0;
    };

    std::optional<Series> numbered, alternating;
    /// The states that no fix or compute has claimed yet, under names such as "fix 1 nvt".
    std::map<std::string, KeptState::Entries> unclaimed;
};

/// Give a new fix or compute what a restart file has for its ID and style.
void claim_state(Job& job, Fix& fix);
void claim_state(Job& job, const std::string& id, const Compute& compute);
/// Before a run or minimisation.
void drop_unclaimed_states(Job& job);

/// Adds one for each series of files.
void add_restart_outputs(Job& job, std::vector<std::unique_ptr<Output>>& outputs);

/// After a signal, writes a restart file and ends the script. The world must be as between two runs.
void quit_if_signalled(Job& job);

}  // namespace brisk::lammps
