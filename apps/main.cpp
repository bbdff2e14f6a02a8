#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <csignal>
#include <iostream>
#include <map>

#include "base/error.h"
#include "frontend/lammps/command_line.h"
#include "frontend/lammps/interpreter.h"
#include "info.h"

namespace brisk {
namespace {

constexpr const char* version = "Brisk " BRISK_VERSION;
constexpr int usage_error = 2;

constexpr const char* examples = R"(Examples:
  brisk lmp -in in.melt      Run a LAMMPS script on the fastest hardware found
  brisk lmp --help           Show the options of a run
  brisk info                 List back ends and devices)";

constexpr const char* lmp_flags_and_examples = R"(Flags of lmp:
  -in, -i FILE                The script; without it, standard input
  -var, -v NAME VALUE...      Define an index variable
  -log, -l FILE|none          The log; log.lammps by default
  -screen, -sc FILE|none      Send the screen's output to a file, or nowhere
  -echo, -e STYLE             Repeat commands on: none, screen, log (default) or both
  -k, -sf, -pk, -nc, -nb      Accepted, with no effect

Examples:
  brisk lmp -in in.melt
  brisk lmp -in in.melt -var temperature 1.5 -log hot.log
  brisk lmp -in in.melt --backend cpu --threads 4 --precision double)";

void add_run_options(CLI::App& command, EngineOptions& options) {
    std::map<std::string, BackendKind> backends(named_backends().begin(), named_backends().end());
    backends["auto"] = BackendKind::automatic;
    command
        .add_option_function<std::string>(
            "--backend", [&options, backends](const std::string& name) { options.backend = backends.at(name); },
            "Where to run; by default the fastest for the job")
        ->check(CLI::IsMember(backends));
    command.add_option("--device", options.device, "Which of the back end's devices, as brisk info numbers them")
        ->check(CLI::Range(0, 1023));
    command.add_option("--threads", options.threads, "CPU threads; by default OMP_NUM_THREADS, or all cores")
        ->check(CLI::Range(1, 4096));
    command
        .add_option_function<std::string>(
            "--precision",
            [&options](const std::string& name) {
                options.precision = name == "mixed" ? Precision::mixed : Precision::full;
            },
            "By default mixed, and double for a run of no steps")
        ->check(CLI::IsMember({"mixed", "double"}));
    command.add_flag("--audit-pairs", options.audit_pairs,
                     "Check the pair list by an independent search at every step");
}

int run(std::vector<std::string> arguments) {
    CLI::App app("Brisk: fast molecular dynamics on GPUs and CPUs.", "brisk");
    app.set_version_flag("--version", version);
    app.footer(examples);
    app.require_subcommand(0, 1);

    lammps::ScriptOptions script{.banner = version};
    CLI::App* const lmp = app.add_subcommand("lmp", "Run a LAMMPS script")->footer(lmp_flags_and_examples);
    add_run_options(*lmp, script.engine);
    CLI::App* const info = app.add_subcommand("info", "List the back ends, devices and instruction sets found");

    try {
        if (!arguments.empty() && arguments.front() == "lmp") {
            arguments = lammps::take_lmp_flags(arguments, script);
        }
        std::ranges::reverse(arguments);
        app.parse(arguments);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : usage_error;
    } catch (const Error& error) {
        std::cerr << "ERROR: " << error.what() << '\n';
        return usage_error;
    }

    if (lmp->parsed()) {
        return lammps::run_script(script);
    }
    if (info->parsed()) {
        std::cout << version << '\n' << describe_hardware() << std::flush;
        return std::cout ? 0 : 1;
    }
    std::cerr << app.help();
    return usage_error;
}

}  // namespace
}  // namespace brisk

int main(int argc, char** argv) {
    // A file-size limit then fails the write, which is reported and cleaned up, instead of killing the program.
    std::signal(SIGXFSZ, SIG_IGN);
    try {
        return brisk::run({argv + 1, argv + argc});
    } catch (const std::exception& error) {
        std::cerr << "ERROR: " << error.what() << '\n';
        return 1;
    }
}
