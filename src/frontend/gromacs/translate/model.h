#pragma once

#include <string>
#include <vector>

#include "frontend/gromacs/input/run_input.h"
#include "model/protocol.h"
#include "plan/long_range/long_range.h"

namespace brisk::gromacs {

/// Where the energy of some ListedTerms is reported.
struct TermLabel {
    Function function;
    std::size_t group_pair = 0;  ///< As in Totals::group_pairs; only pairs are told apart.
};

/// A RunInput in the engine's terms.
struct Model {
    System system;
    State state;
    Protocol protocol;
    /// For the first of System::listed_terms. The others have no energy of their own.
    std::vector<TermLabel> labels;
    std::string choices;  ///< Lines for the log.
};

inline double time_of(const Protocol& protocol, std::int64_t step) {
    return protocol.time_at_step_zero + static_cast<double>(step) * protocol.time_step;
}

/// More than any run will take if nsteps sets no limit.
std::int64_t step_count(const Parameters& parameters);

struct ModelOptions {
    SplittingWish splitting = SplittingWish::automatic;
    bool is_for_gpu = false;
    bool is_rerun = false;
};

// These report what the readers accept, but `translate` cannot take.
void check_support(const Parameters& parameters, const KeyPlaces& places, Problems& problems);
void check_support(const Topology& topology, Problems& problems);

/// Takes the atoms out of `input.start`. Throws Error if they cannot start a run.
Model translate(RunInput& input, const ModelOptions& options);

}  // namespace brisk::gromacs
