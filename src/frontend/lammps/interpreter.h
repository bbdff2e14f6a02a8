#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "engine/options.h"
#include "frontend/lammps/partition.h"
#include "frontend/lammps/run/run_taker.h"
#include "plan/long_range/splitting_wish.h"

namespace brisk::lammps {

struct Job;

/// What lmp's command line says.
struct ScriptOptions {
    std::string input;  ///< Empty for standard input.
    std::string log = "log.lammps";
    std::string screen;  ///< Empty for standard output.
    std::string echo = "log";
    std::vector<std::pair<std::string, std::vector<std::string>>> variables;
    Partition partition;
    std::optional<std::string> partition_log, partition_screen;  ///< Their names, before the partition's index.
    std::string banner;                                          ///< The first line of the output.
    EngineOptions engine;
    SplittingWish splitting = SplittingWish::automatic;
    RunTaker run_taker;  ///< May be empty.
};

/// Runs a script and returns its exit status. Throws Error with the user's message.
int run_script(const ScriptOptions& options);

/// Runs a script for each partition, side by side. One that fails says so, and the others go on.
int run_partitions(const ScriptOptions& options);

/// Throws Error if the log or the screen's file is the script.
void refuse_overwriting_script(const ScriptOptions& options);

/// All that is wrong or unsupported in a script, as far as that shows without steps, the shell or writing files.
std::vector<std::string> check_script(const ScriptOptions& options);

/// Forgets all but variables, the log and the place in the script.
void start_over(Job& job);

}  // namespace brisk::lammps
