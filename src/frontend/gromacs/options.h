#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/options.h"
#include "plan/long_range/long_range.h"

namespace brisk::gromacs {

/// Either a .tpr file, or the files that grompp takes. Those that are not given are empty.
struct InputFiles {
    std::string run_input;
    std::string parameters, coordinates, topology, index, restraints;
    std::string trajectory;
    std::optional<double> time;  ///< Of the frame to take from `trajectory`; by default its last.
};

struct OutputFiles {
    std::string log, energies, trajectory, compressed, configuration;
};

inline std::string before_extension(std::string path, const std::string& addition) {
    return path.insert(path.rfind('.'), addition);
}

struct CheckpointOptions {
    std::string input;  ///< Empty without -cpi.
    std::string output;
    std::optional<double> minutes = 15;  ///< Between two; empty for none at all.
    std::optional<bool> appends;         ///< Empty if the flags leave it open.
    bool is_numbered = false;
};

struct RunFiles {
    std::string folder;  ///< That the other names start with, for one of -multidir.
    InputFiles inputs;
    OutputFiles outputs;
    CheckpointOptions checkpoints;
    std::string rerun;  ///< Empty for a run.
};

/// What mdrun's command line says.
struct MdrunOptions : RunFiles {
    std::vector<RunFiles> replicas;  ///< For each folder of -multidir.
    std::int64_t most_warnings = 0;
    std::optional<std::int64_t> steps;  ///< -1 for no limit.
    std::optional<double> most_hours;
    std::optional<std::int64_t> reset_step;
    bool resets_halfway = false;
    bool writes_configuration = true;
    bool is_verbose = false;
    std::optional<int> gpu;
    SplittingWish splitting = SplittingWish::automatic;
    std::string banner;  ///< The first lines of the log.
    EngineOptions engine;
};

}  // namespace brisk::gromacs
