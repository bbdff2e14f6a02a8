#include <fmt/core.h>
#include <unistd.h>

#include "frontend/gromacs/output/energy_output.h"
#include "frontend/gromacs/output/run_summary.h"
#include "frontend/gromacs/output/trajectory_output.h"
#include "frontend/gromacs/run/job.h"

namespace brisk::gromacs {
namespace {

/// A line that is rewritten on a terminal, and with -v is added to a file every few seconds.
class Progress {
public:
    explicit Progress(const Job& job) : job_(job), first_step_(job.model.state.step) {}
    ~Progress() { show(is_showing_ ? "\r\033[K" : ""); }

    void update(std::int64_t steps_done, double seconds) {
        constexpr double seconds_between_lines = 10;
        if (!is_terminal_ && !(job_.options.is_verbose && seconds > last_line_ + seconds_between_lines)) {
            return;
        }
        const Protocol& protocol = job_.model.protocol;
        const double rate = static_cast<double>(steps_done) / seconds;
        std::string line =
            fmt::format("step {}, {:.1f} ns/day", first_step_ + steps_done, nanoseconds_per_day(protocol, rate));
        if (job_.input.parameters.nsteps >= 0) {
            line += fmt::format(", remaining wall clock time: {:.0f} s",
                                static_cast<double>(protocol.steps - steps_done) / rate);
        }
        show(is_terminal_ ? "\r\033[K" + line : line + '\n');
        is_showing_ = is_terminal_;
        last_line_ = seconds;
    }

private:
    const Job& job_;
    std::int64_t first_step_;
    bool is_terminal_ = isatty(STDERR_FILENO) != 0;
    bool is_showing_ = false;
    double last_line_ = 0;
};

RunReport take_steps(const Job& job, std::span<Observer* const> observers) {
    const MdrunOptions& options = job.options;
    Model& model = job.model;
    Progress progress(job);
    RunListener listener{
        .started = [&](const std::string& choice) { job.announce_hardware(choice); },
        .progressed = [&](std::int64_t steps_done, double seconds) { progress.update(steps_done, seconds); },
        .should_stop = [&] { return job.stop.is_met(); }};
    if (options.resets_halfway) {
        listener.warm_up_steps = model.protocol.steps / 2;
        listener.warm_up_seconds = options.most_hours ? std::optional(*options.most_hours * 3600 / 2) : std::nullopt;
    } else {
        listener.warm_up_steps = options.reset_step;
    }
    return job.simulation.run(model.system, model.state, model.protocol, observers, listener);
}

}  // namespace

void run_dynamics(const Job& job) {
    const OutputFiles& names = job.options.outputs;
    Model& model = job.model;
    EnergyOutput energies(names.energies, job.real_size(), job.input, model, RunKind::dynamics, job.log);
    std::optional<FullTrajectory> full;
    std::optional<CompressedTrajectory> compressed;
    std::vector<Observer*> observers;
    if (wants_full_trajectory(job.input.parameters)) {
        observers = full.emplace(names.trajectory, job.real_size(), job.input.parameters, model).observers();
    }
    if (job.input.parameters.nstxout_compressed > 0) {
        observers.push_back(&compressed.emplace(names.compressed, job.input, model));
    }
    observers.push_back(&energies);

    const std::int64_t last_step = model.state.step + model.protocol.steps;
    RunReport report = take_steps(job, observers);

    std::swap(report.last_frame.state, model.state);
    energies.record_last(report.last_frame);
    std::swap(report.last_frame.state, model.state);
    energies.close();
    if (full) {
        full->close();
    }
    if (compressed) {
        compressed->close();
    }
    job.write_last_configuration(model.state.step == last_step);
    job.log.write(time_accounting(report));
    job.log.announce(performance(report, model));
}

}  // namespace brisk::gromacs
