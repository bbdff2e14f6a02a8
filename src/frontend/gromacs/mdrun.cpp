#include "frontend/gromacs/mdrun.h"

#include <fmt/core.h>
#include <omp.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <filesystem>

#include "base/stop_signal.h"
#include "frontend/gromacs/load_input.h"
#include "frontend/gromacs/output/backup.h"
#include "frontend/gromacs/output/brick.h"
#include "frontend/gromacs/output/run_summary.h"
#include "frontend/gromacs/run/job.h"

namespace brisk::gromacs {
namespace {

/// GROMACS starts from single-precision numbers, wrapped into the box, and stiff bonds show the difference in the fifth
/// digit of their forces. Far from the origin, where that rounding would cost accuracy, numbers stay as they are.
void round_to_single(Configuration& start) {
    const auto round = [](Vec3d& vector) {
        for (int axis = 0; axis < 3; ++axis) {
            if (const double rounded = static_cast<float>(vector[axis]); std::abs(rounded - vector[axis]) < 1e-6) {
                vector[axis] = rounded;
            }
        }
    };
    round(start.box.lengths);
    for (Vec3d& position : start.positions) {
        round(position);
        position = in_brick(start.box, position);
        round(position);
    }
    std::ranges::for_each(start.velocities, round);
}

/// Finds out before the first step, and before any file is touched, what would fail after the last.
void check_files(const MdrunOptions& options, const Parameters& parameters, const Continuation& continuation) {
    const OutputFiles& names = options.outputs;
    const bool is_rerun = !options.rerun.empty();
    const bool is_minimised = is_minimiser(parameters.integrator);
    continuation.check("log", names.log);
    continuation.check("energies", names.energies);
    if (wants_full_trajectory(parameters) || (is_minimised && !is_rerun)) {
        continuation.check("trajectory", names.trajectory);
        if (std::error_code ignored; std::filesystem::equivalent(options.rerun, names.trajectory, ignored)) {
            throw Error(
                fmt::format("\"{}\" would be both read and written; name another output with -o", options.rerun));
        }
    }
    if (is_rerun) {
        if (access(options.rerun.c_str(), R_OK) != 0) {
            throw Error(fmt::format("cannot read \"{}\": {}", options.rerun, std::strerror(errno)));
        }
        return;
    }
    if (parameters.nstxout_compressed > 0 && !is_minimised) {
        continuation.check("compressed", names.compressed);
    }
    if (options.checkpoints.minutes && !is_minimised) {
        check_output(options.checkpoints.output);
    }
    if (options.writes_configuration) {
        check_output(names.configuration);
    }
}

}  // namespace

RunInput runnable_input(const MdrunOptions& options, Problems& problems) {
    std::optional<RunInput> input = load_input(options.inputs, problems);
    show(describe(problems));
    if (const std::string obstacles = count_obstacles(problems); !input || !obstacles.empty()) {
        throw Error(fmt::format("the input has {}, so nothing was run", obstacles));
    }
    if (const auto warnings = static_cast<std::int64_t>(problems.count(Severity::warning));
        warnings > options.most_warnings) {
        throw Error(fmt::format("too many warnings ({0}); if they are harmless, run with -maxwarn {0}", warnings));
    }
    input->parameters.nsteps = options.steps.value_or(input->parameters.nsteps);
    if (options.engine.precision != Precision::full) {
        round_to_single(input->start);
    }
    return std::move(*input);
}

int run_mdrun(MdrunOptions options) {
    const Stopwatch clock;
    EngineOptions& engine = options.engine;
    if (engine.threads > 0) {
        omp_set_num_threads(engine.threads);  // For the set-up.
    }
    if (options.gpu && engine.backend != BackendKind::cpu && engine.device == 0) {
        engine.device = *options.gpu;
    }
    Problems problems;
    RunInput input = runnable_input(options, problems);
    const bool is_rerun = !options.rerun.empty();
    const bool is_dynamics = !is_rerun && !is_minimiser(input.parameters.integrator);
    Continuation continuation(options, is_dynamics);
    check_files(options, input.parameters, continuation);

    Simulation simulation(engine);
    const std::int64_t steps = is_rerun ? 0 : step_count(input.parameters);
    Model model = translate(input, {.splitting = options.splitting,
                                    .is_for_gpu = simulation.would_use_gpu(input.topology.atom_count(), steps),
                                    .is_rerun = is_rerun});
    if (is_dynamics) {
        continuation.resume(input, model);
    }

    Log log(continuation.destination("log", options.outputs.log));
    try {
        log.write(fmt::format("{}\n\n{}{}", options.banner, describe(problems), describe_settings(input, model)));
        log.announce(model.choices + continuation.notes());
        const StopCondition stop(clock, options.most_hours);
        const auto run = is_dynamics ? run_dynamics : is_rerun ? run_again : run_minimisation;
        run({options, input, model, simulation, log, stop, continuation});
        log.write(fmt::format("Finished mdrun after {:.3f} s\n", clock.seconds()));
    } catch (const Error& error) {
        // The error may well be that the disk is full, and it matters more than this line.
        Problems().attempt([&] { log.write(fmt::format("\nERROR: {}\n", error.what())); });
        throw;
    }
    log.close();
    return stop_signal_status();
}

}  // namespace brisk::gromacs
