#include "frontend/lammps/interpreter.h"

#include <fmt/format.h>
#include <omp.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/stop_signal.h"
#include "base/stopwatch.h"
#include "frontend/lammps/job_parts.h"
#include "frontend/lammps/run/run_summary.h"
#include "frontend/lammps/script/console.h"
#include "frontend/lammps/script/rehearsal.h"

namespace brisk::lammps {
namespace {

bool same_file(const std::string& a, const std::string& b) {
    struct stat first {};
    struct stat second {};
    return stat(a.c_str(), &first) == 0 && stat(b.c_str(), &second) == 0 && S_ISREG(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

int interpret(const ScriptOptions& options, Console& console, const std::shared_ptr<ScriptFile>& file,
              Rehearsal* rehearsal = nullptr) {
    JobParts parts(options, console, rehearsal);
    if (options.engine.threads > 0) {
        omp_set_num_threads(options.engine.threads);  // For the set-up commands.
    }
    if (!options.run_taker && rehearsal == nullptr) {
        catch_stop_signals();
    }
    int status = 0;
    try {
        parts.script.run_file(parts.job, file);
    } catch (const Quit& quit) {
        status = quit.status;
    }
    parts.dumps.close();
    return status;
}

std::vector<std::string> find_problems(const ScriptOptions& options, const std::shared_ptr<ScriptFile>& file,
                                       bool with_early_mistakes) {
    ProblemList problems;
    try {
        Console silent;
        silent.open_screen("none");
        Rehearsal rehearsal(problems, with_early_mistakes);
        // A formula may ask for an energy, which is no reason to start a GPU.
        interpret({.variables = options.variables,
                   .partition = options.partition,
                   .engine = {.backend = BackendKind::cpu, .threads = options.engine.threads}},
                  silent, file, &rehearsal);
    } catch (const Rehearsal::End&) {
        // The rest can only be read.
    }
    check_support(*file, problems);
    return problems.messages();
}

void refuse_any(const std::vector<std::string>& problems) {
    if (!problems.empty()) {
        throw InputError(fmt::to_string(fmt::join(problems, "\n")));
    }
}

}  // namespace

JobParts::JobParts(const ScriptOptions& options, Console& console, Rehearsal* rehearsal)
    : script(rehearsal), runner(options.engine, options.splitting), job{console, script, variables, world,
                                                                        pair,    fixes,  computes,  thermo,
                                                                        dumps,   runner, restarts,  options.partition} {
    runner.run_taker = options.run_taker;
    runner.skips_steps = rehearsal != nullptr;
    for (const auto& [name, values] : options.variables) {
        variables.define_list(name, values);
    }
}

void refuse_overwriting_script(const ScriptOptions& options) {
    if (same_file(options.input, options.log) || same_file(options.input, options.screen)) {
        throw Error(fmt::format("\"{}\" is the script, and would be overwritten by the output", options.input));
    }
}

int run_script(const ScriptOptions& options) {
    const Stopwatch clock;
    // The script is opened and checked first, so that a mistyped name or a refusal does not cost the last job's log.
    const auto file =
        std::make_shared<ScriptFile>(options.input.empty() ? LineReader::standard_input() : LineReader(options.input));
    refuse_overwriting_script(options);
    const bool is_typed_in = options.input.empty() && isatty(STDIN_FILENO) != 0;
    bool is_rehearsed = false;
    if (!is_typed_in) {
        ProblemList plain_to_see;
        check_support(*file, plain_to_see);
        is_rehearsed = !plain_to_see.messages().empty() || (!options.run_taker && needs_rehearsal(*file));
    }
    if (is_rehearsed) {
        refuse_any(find_problems(options, file, false));
    }
    Console console;
    console.open_screen(options.screen);
    console.open_log(options.log, OutputFile::Mode::truncate);
    console.set_echo(options.echo);
    try {
        console.write(options.banner + '\n');
        const int status = interpret(options, console, file);
        console.write(fmt::format("Total wall time: {}\n", duration_text(clock.seconds())));
        console.close();
        return status;
    } catch (const Error& error) {
        console.record_error(error.what());
        if (!is_typed_in && !is_rehearsed && is_refusal(error.what())) {
            refuse_any(find_problems(options, file, false));
        }
        throw;
    }
}

std::vector<std::string> check_script(const ScriptOptions& options) {
    return find_problems(options, std::make_shared<ScriptFile>(LineReader(options.input)), true);
}

void start_over(Job& job) {
    job.dumps.close();
    job.dumps = {};
    job.world = {};
    job.pair = {};
    job.fixes = {};
    job.computes = {};
    job.thermo = {};
    job.restarts = {};
    job.runner.forget();
}

}  // namespace brisk::lammps
