#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "frontend/bench/comparison.h"

namespace brisk::bench {

/// What the command line of a comparison says.
struct BenchOptions {
    std::string input;             ///< A script or a .tpr file, if no flag names one.
    lammps::ScriptOptions script;  ///< Its splitting holds for a GROMACS input too.
    std::optional<gromacs::MdrunOptions> mdrun;
    Selection selection;
    bool as_json = false, as_csv = false;
};

/// Takes the flags of mdrun if they name an input, or else those of lmp, and returns the other arguments.
std::vector<std::string> take_input_flags(std::span<const std::string> arguments, BenchOptions& options);

/// Returns the exit status: 1 if no row could run.
int run_bench(BenchOptions options);

}  // namespace brisk::bench
