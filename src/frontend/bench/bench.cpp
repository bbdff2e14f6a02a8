#include "frontend/bench/bench.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/bench/report.h"
#include "frontend/gromacs/check.h"
#include "frontend/gromacs/command_line.h"
#include "frontend/lammps/command_line.h"
#include "frontend/lammps/script/console.h"

namespace brisk::bench {
namespace {

WorkloadMaker workload_of(BenchOptions& options) {
    const bool has_flagged_input = options.mdrun || !options.script.input.empty();
    if (options.input.empty() != has_flagged_input) {
        throw Error("name one input: a LAMMPS script, a .tpr file, or -f, -c and -p; see brisk bench --help");
    }
    if (options.input.ends_with(".tpr")) {
        options.mdrun.emplace().inputs.run_input = options.input;
    } else if (!has_flagged_input && gromacs::is_gromacs_input(options.input)) {
        throw Error(fmt::format("\"{}\" is not a whole input; name the files with -f, -c and -p", options.input));
    } else if (!has_flagged_input) {
        options.script.input = options.input;
    }
    if (!options.mdrun) {
        return script_workload(options.script);
    }
    options.mdrun->splitting = options.script.splitting;
    options.mdrun->engine = options.selection.engine;
    return gromacs_workload(*options.mdrun);
}

}  // namespace

std::vector<std::string> take_input_flags(std::span<const std::string> arguments, BenchOptions& options) {
    const auto names_input = [](const std::string& word) {
        return word == "-s" || word == "-f" || word == "-p" || word == "-deffnm";
    };
    if (std::ranges::none_of(arguments, names_input)) {
        return lammps::take_lmp_flags(arguments, options.script);
    }
    gromacs::MdrunOptions& mdrun = options.mdrun.emplace();
    std::vector<std::string> others = gromacs::take_mdrun_flags(arguments, mdrun);
    options.selection.engine = mdrun.engine;
    options.selection.steps = mdrun.steps > 0 ? mdrun.steps : std::nullopt;
    return others;
}

int run_bench(BenchOptions options) {
    const WorkloadMaker make_workload = workload_of(options);
    lammps::Console terminal;
    const Comparison comparison = compare(make_workload, options.selection, [&](const Row& row) {
        terminal.show_status(fmt::format("Timing {}", label(row)));
    });
    terminal.write((options.as_json ? as_json : options.as_csv ? as_csv : as_table)(comparison));
    terminal.close();
    return std::ranges::any_of(comparison.rows, [](const Row& row) { return row.measurement.has_value(); }) ? 0 : 1;
}

}  // namespace brisk::bench
