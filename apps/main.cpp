#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <csignal>
#include <iostream>
#include <map>

#include "base/error.h"
#include "bench_help.h"
#include "check.h"
#include "engine/option_names.h"
#include "engine/ranks.h"
#include "frontend/bench/bench.h"
#include "frontend/bench/lavamd.h"
#include "frontend/bench/mdbench/mdbench.h"
#include "frontend/gromacs/command_line.h"
#include "frontend/gromacs/mdrun.h"
#include "frontend/lammps/command_line.h"
#include "frontend/lammps/interpreter.h"
#include "frontend/report/report.h"
#include "info.h"
#include "mpi/launch.h"

namespace brisk {
namespace {

constexpr const char* version = "Brisk " BRISK_VERSION;
constexpr int usage_error = 2;

constexpr const char* examples = R"(Examples:
  brisk lmp -in in.melt      Run a LAMMPS script on the fastest hardware found
  brisk mdrun -deffnm md     Run a GROMACS input likewise
  brisk lmp --help           Show the options of a run
  brisk check md.tpr         List what is wrong or unsupported in an input
  brisk bench in.melt        Time each pair scheme on each back end
  brisk report md.log        Plot a log in one HTML page
  brisk info                 List back ends and devices)";

constexpr const char* lmp_flags_and_examples = R"(Flags of lmp:
  -in, -i FILE                The script; without it, standard input
  -var, -v NAME VALUE...      Define an index variable
  -log, -l FILE|none          The log; log.lammps by default
  -screen, -sc FILE|none      Send the screen's output to a file, or nowhere
  -echo, -e STYLE             Repeat commands on: none, screen, log (default) or both
  -partition, -p MxN...       Run the script in M partitions side by side, each with its own log
  -plog, -pscreen FILE|none   The names of their logs and screens, before the partition's number
  -k, -sf, -pk, -nc, -nb      Accepted, with no effect

Examples:
  brisk lmp -in in.melt
  brisk lmp -in in.melt -var temperature 1.5 -log hot.log
  brisk lmp -in in.melt --backend cpu --threads 4 --precision double)";

constexpr const char* mdrun_flags_and_examples = R"(Input, either as a run input or as the files that grompp takes:
  -s topol.tpr
  -f grompp.mdp  -c conf.gro  -p topol.top
  -n FILE.ndx                 Index groups
  -r FILE.gro                 Reference positions of restraints
  -t FILE.cpt|trr  -time PS   Start from the last frame, or from that time
  -maxwarn N                  Run in spite of so many warnings

Output; a file that exists is renamed to #name.1#:
  -g md.log  -e ener.edr  -o traj.trr  -x traj_comp.xtc
  -c confout.gro              The last configuration; with text inputs the flag is -co
  -deffnm NAME                The name of all these, and of the run input
  -noconfout                  No last configuration

Checkpoints:
  -cpo state.cpt  -cpt MIN    Write one every so many minutes (15; -1 for none), and at the end
  -cpi [state.cpt]            Go on from it if it exists, and append to the outputs
  -noappend                   Write files such as md.part0002.log instead

Other flags of mdrun:
  -nsteps N                   Instead of the input's; -1 for no limit
  -maxh HOURS                 Stop with a checkpoint just before
  -rerun FILE                 Compute the energies of an .xtc, .trr, .gro or .pdb file's frames
  -multidir FOLDER...         Run the input of each folder, side by side on one GPU
  -resethway  -resetstep N    Leave the first steps out of the timing
  -v                          Report progress
  -nt N  -ntomp N  -gpu_id N  As --threads and --device
  -nb, -pme, -pin, -dd, ...   Accepted, with no effect

Examples:
  brisk mdrun -deffnm md
  brisk mdrun -f nvt.mdp -c em.gro -r em.gro -p topol.top -deffnm nvt
  brisk mdrun -s md.tpr -rerun md.xtc -deffnm again --precision double)";

constexpr const char* check_examples = R"(The exit status is 1 if anything is wrong or unsupported.

Examples:
  brisk check md.tpr
  brisk check em.mdp nvt.mdp md.mdp topol.top conf.gro index.ndx
  brisk check -f md.mdp -c conf.gro -p topol.top      Any flags of brisk mdrun
  brisk check in.melt
  brisk check -in in.melt -var kelvin 400             Any flags of lmp)";

constexpr const char* report_examples = R"(Examples:
  brisk report log.lammps                        Writes log.lammps.html
  brisk report md.log --skip 0.2 -o water.html   The job may still be running)";

constexpr const char* info_examples = R"(Example:
  brisk info    Then pass what it lists to a run, as in: brisk lmp -in in.melt --backend cuda --device 1)";

/// An option whose values are among `names`. Several, between commas, may be given if `target` is a vector.
template <class Target, class Names>
CLI::Option* add_choice(CLI::App& command, const std::string& flag, Target& target, const Names& names,
                        const std::string& help) {
    std::vector<std::string> words;
    words.reserve(names.size());
    for (const auto& entry : names) {
        words.emplace_back(entry.name);
    }
    const auto value_of = [&names](const std::string& word) {
        return std::ranges::find(names, word, &Names::value_type::name)->value;
    };
    if constexpr (requires { target.clear(); }) {
        const auto take = [&target, value_of](const std::vector<std::string>& given) {
            std::ranges::transform(given, std::back_inserter(target), value_of);
        };
        return command.add_option_function<std::vector<std::string>>(flag, take, help)
            ->delimiter(',')
            ->allow_extra_args(false)
            ->check(CLI::IsMember(words));
    } else {
        const auto take = [&target, value_of](const std::string& word) { target = value_of(word); };
        return command.add_option_function<std::string>(flag, take, help)->check(CLI::IsMember(words));
    }
}

void add_backend_option(CLI::App& command, EngineOptions& options) {
    add_choice(command, "--backend", options.backend, backend_names,
               "Where to run; by default the fastest for the job");
}

void add_device_options(CLI::App& command, EngineOptions& options) {
    command.add_option("--device", options.device, "Which of the back end's devices, as brisk info numbers them")
        ->check(CLI::Range(0, 1023));
    command.add_option("--threads", options.threads, "CPU threads; by default OMP_NUM_THREADS, or all cores")
        ->check(CLI::Range(1, 4096));
}

void add_run_options(CLI::App& command, EngineOptions& options) {
    add_backend_option(command, options);
    add_device_options(command, options);
    add_choice(command, "--precision", options.precision, precision_names,
               "By default mixed, and double for a run of no steps");
    add_choice(command, "--kernel", options.scheme.kind, scheme_names,
               "How to loop over pairs; by default the fastest way. A CPU has atom and cluster");
    add_choice(command, "--lists", options.scheme.lists, list_names,
               "Whether lists hold each pair twice (full) or once (half)");
    command.add_option("--threads-per-list", options.scheme.threads_per_list, "GPU threads that share one list")
        ->check(CLI::Range(1, 1024));
    command.add_flag("--reproducible", options.reproducible,
                     "Give the same bits from run to run and across restarts, on a GPU too");
    command.add_flag("--audit-pairs", options.audit_pairs,
                     "Check the pair list by an independent search at every step");
}

void add_ewald_option(CLI::App& command, SplittingWish& wish) {
    const std::map<std::string, SplittingWish> wishes{
        {"auto", SplittingWish::automatic}, {"prolate", SplittingWish::prolate}, {"gaussian", SplittingWish::gaussian}};
    command
        .add_option_function<std::string>(
            "--ewald", [&wish, wishes](const std::string& name) { wish = wishes.at(name); },
            "How to split the Coulomb sum; by default the fastest way that is as accurate as the input's")
        ->check(CLI::IsMember(wishes));
}

CLI::App* add_mdrun(CLI::App& app, gromacs::MdrunOptions& options) {
    CLI::App* const mdrun = app.add_subcommand("mdrun", "Run a GROMACS input")->footer(mdrun_flags_and_examples);
    add_run_options(*mdrun, options.engine);
    add_ewald_option(*mdrun, options.splitting);
    return mdrun;
}

CLI::App* add_report(CLI::App& app, report::ReportOptions& options) {
    CLI::App* const command = app.add_subcommand("report", "Plot a log in one HTML page")->footer(report_examples);
    command->add_option("LOG", options.log, "Of brisk lmp or brisk mdrun")->required();
    command->add_option("-o,--output", options.page, "The page; by default the log's name and .html");
    command->add_option("--skip", options.skipped_share, "The share of each run that means and drifts leave out")
        ->check(CLI::Range(0.0, 0.99));
    return command;
}

/// brisk bench, with its two models.
class BenchCommand {
public:
    explicit BenchCommand(CLI::App& app)
        : comparison_(app.add_subcommand("bench", "Time each pair scheme on each back end")->footer(bench_help)),
          mdbench_(comparison_->add_subcommand("mdbench", "Run MD-Bench's models")->footer(mdbench_help)),
          lavamd_(comparison_->add_subcommand("lavamd", "Run the lavaMD model")->footer(lavamd_help)) {
        add_comparison_options();
        add_run_options(*mdbench_, mdbench_settings_.engine);
        add_backend_option(*lavamd_, lava_options_.engine);
        add_device_options(*lavamd_, lava_options_.engine);
        lavamd_->add_option("--seed", lava_options_.seed, "Of the particles' values; 1 by default");
        lavamd_->add_option("--repeat", lava_options_.repeats, "How often to time the kernel; 3 by default")
            ->check(CLI::Range(1, 1000));
        lavamd_->add_option("--output", lava_options_.result_file, "A file for the results");
    }

    /// Takes the flags that have one dash.
    std::vector<std::string> take_flags(const std::vector<std::string>& arguments) {
        const std::string model = arguments.size() > 1 ? arguments[1] : "";
        if (model == "mdbench") {
            return bench::take_mdbench_flags(arguments, mdbench_settings_);
        }
        if (model == "lavamd") {
            return bench::take_lavamd_flags(arguments, lava_options_);
        }
        mdbench_->disabled();
        lavamd_->disabled();
        return bench::take_input_flags(arguments, options_);
    }

    bool parsed() const { return comparison_->parsed(); }

    int run() const {
        if (mdbench_->parsed()) {
            bench::run_mdbench(mdbench_settings_);
        } else if (lavamd_->parsed()) {
            bench::run_lavamd(lava_options_);
        } else {
            return bench::run_bench(options_);
        }
        return 0;
    }

private:
    void add_comparison_options() {
        CLI::App& command = *comparison_;
        bench::Selection& chosen = options_.selection;
        command.add_option("INPUT", options_.input, "A LAMMPS script or a .tpr file");
        add_choice(command, "--backend", chosen.backends, backend_names, "By default cuda, opencl and cpu");
        add_choice(command, "--kernel", chosen.kinds, scheme_names, "By default all that a back end has");
        add_choice(command, "--lists", chosen.lists, list_names, "By default both for atom and cluster");
        command.add_option("--threads-per-list", chosen.threads_per_list, "GPU threads that share one list")
            ->delimiter(',')
            ->allow_extra_args(false)
            ->check(CLI::Range(1, 1024));
        add_device_options(command, chosen.engine);
        add_choice(command, "--precision", chosen.engine.precision, precision_names, "By default mixed");
        add_ewald_option(command, options_.script.splitting);
        CLI::Option* const steps =
            command.add_option("--steps", chosen.steps, "Steps to time for each row")->check(CLI::Range(1, 1 << 30));
        command.add_option("--seconds", chosen.seconds, "Or about how long to time each row; 0.25 by default")
            ->check(CLI::Range(1e-3, 1e6))
            ->excludes(steps);
        CLI::Option* const json = command.add_flag("--json", options_.as_json, "Print JSON instead of a table");
        command.add_flag("--csv", options_.as_csv, "Print comma-separated values")->excludes(json);
    }

    CLI::App* comparison_;
    CLI::App* mdbench_;
    CLI::App* lavamd_;
    bench::BenchOptions options_;
    bench::MdBenchSettings mdbench_settings_;
    bench::LavaOptions lava_options_;
};

std::string banner(const std::vector<std::string>& arguments) {
    std::string text = std::string(version) + "\n\nCommand line:\n  brisk";
    for (const std::string& argument : arguments) {
        text += ' ' + argument;
    }
    return text;
}

bool has_lmp_flags(const std::vector<std::string>& arguments) {
    return std::ranges::any_of(arguments,
                               [](const std::string& word) { return word == "-in" || word == "-i" || word == "-var"; });
}

/// Whether brisk check was given the flags of a run instead of a list of files.
bool has_mdrun_flags(const std::vector<std::string>& arguments) {
    return std::ranges::any_of(arguments, [](const std::string& word) { return word.starts_with('-'); });
}

/// Under mpirun, the ranks share one run, or else deal out its replicas.
int launch(EngineOptions& options, bool has_replicas, const std::function<int()>& job) {
    const std::unique_ptr<Communicator> ranks = join_launched_ranks();
    if (!ranks) {
        return job();
    }
    options.ranks = ranks.get();
    options.threads = options.threads > 0 ? options.threads : threads_of_rank(*ranks);
    return has_replicas ? job() : run_on_first_rank(*ranks, job);
}

int run(std::vector<std::string> arguments) {
    CLI::App app("Brisk: fast molecular dynamics on GPUs and CPUs.", "brisk");
    app.set_version_flag("--version", version);
    app.footer(examples);
    app.require_subcommand(0, 1);

    lammps::ScriptOptions script{.banner = version};
    CLI::App* const lmp = app.add_subcommand("lmp", "Run a LAMMPS script")->footer(lmp_flags_and_examples);
    add_run_options(*lmp, script.engine);
    add_ewald_option(*lmp, script.splitting);
    gromacs::MdrunOptions job;
    job.banner = banner(arguments);
    CLI::App* const mdrun = add_mdrun(app, job);
    std::vector<std::string> paths;
    CLI::App* const check =
        app.add_subcommand("check", "List what is wrong or unsupported in inputs")->footer(check_examples);
    CLI::Option* const inputs =
        check->add_option("INPUT", paths, "LAMMPS scripts, GROMACS files or folders")->required();
    BenchCommand benchmark(app);
    report::ReportOptions page;
    CLI::App* const report = add_report(app, page);
    CLI::App* const info =
        app.add_subcommand("info", "List the back ends, devices and instruction sets found")->footer(info_examples);

    try {
        const std::string command = arguments.empty() ? "" : arguments.front();
        if (command == "lmp") {
            arguments = lammps::take_lmp_flags(arguments, script);
        } else if (command == "check" && has_lmp_flags(arguments)) {
            arguments = lammps::take_lmp_flags(arguments, script);
            if (!script.input.empty()) {
                arguments.push_back(script.input);
            }
        } else if (command == "mdrun" || (command == "check" && has_mdrun_flags(arguments))) {
            arguments = gromacs::take_mdrun_flags(arguments, job);
            inputs->required(false);
        } else if (command == "bench") {
            arguments = benchmark.take_flags(arguments);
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
        const bool has_replicas = script.partition.count > 1;
        return launch(script.engine, has_replicas,
                      [&] { return (has_replicas ? lammps::run_partitions : lammps::run_script)(script); });
    }
    if (mdrun->parsed()) {
        const bool has_replicas = !job.replicas.empty();
        return launch(job.engine, has_replicas,
                      [&] { return has_replicas ? gromacs::run_in_folders(job) : gromacs::run_mdrun(job); });
    }
    if (check->parsed()) {
        return paths.empty() ? check_inputs(job.inputs) : check_inputs(paths, script);
    }
    if (benchmark.parsed()) {
        return benchmark.run();
    }
    if (report->parsed()) {
        const std::string path = report::write_report(page);
        std::cout << "Wrote " << path << '\n';
        return 0;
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
