#include <fmt/core.h>
#include <unistd.h>

#include <functional>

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
    bool is_terminal_ = isatty(STDERR_FILENO) != 0 && screen_label.empty();
    bool is_showing_ = false;
    double last_line_ = 0;
};

/// The files that dynamics writes, checkpoints among them.
class DynamicsOutputs {
public:
    explicit DynamicsOutputs(const Job& job)
        : job_(job),
          energies_(job.continuation.destination("energies", job.options.outputs.energies), job.real_size(), job.input,
                    job.model, RunKind::dynamics, job.log) {
        const Continuation& continuation = job.continuation;
        const OutputFiles& names = job.options.outputs;
        const Parameters& parameters = job.input.parameters;
        if (continuation.destination("energies", names.energies).mark) {
            energies_.restore(*continuation.appended());
        }
        if (wants_full_trajectory(parameters)) {
            observers_ = full_
                             .emplace(continuation.destination("trajectory", names.trajectory), job.real_size(),
                                      parameters, job.model)
                             .observers();
        }
        if (parameters.nstxout_compressed > 0) {
            observers_.push_back(
                &compressed_.emplace(continuation.destination("compressed", names.compressed), job.input, job.model));
        }
        observers_.push_back(&energies_);
    }

    std::span<Observer* const> observers() const { return observers_; }

    bool wants_checkpoint() const {
        const std::optional<double>& minutes = job_.options.checkpoints.minutes;
        return minutes && since_checkpoint_.seconds() >= 60 * *minutes;
    }

    void save_checkpoint(const State& state, const std::optional<RunAnchor>& anchor) {
        Checkpoint checkpoint = job_.continuation.describe(state, anchor, job_.input, job_.model);
        energies_.save(checkpoint);
        Continuation::add_mark(checkpoint, "log", job_.log.mark());
        Continuation::add_mark(checkpoint, "energies", energies_.mark());
        if (full_) {
            Continuation::add_mark(checkpoint, "trajectory", full_->mark());
        }
        if (compressed_) {
            Continuation::add_mark(checkpoint, "compressed", compressed_->mark());
        }
        const std::string path = job_.continuation.write(checkpoint, state.step);
        job_.log.write(fmt::format("Wrote the checkpoint of step {} to {}\n\n", state.step, path));
        since_checkpoint_ = {};
    }

    /// What is written here only because the run ends lies past the last checkpoint, so a longer run drops it.
    void close(const Frame& last_frame) {
        energies_.record_last(last_frame);
        energies_.close();
        if (full_) {
            full_->close();
        }
        if (compressed_) {
            compressed_->close();
        }
    }

private:
    const Job& job_;
    EnergyOutput energies_;
    std::optional<FullTrajectory> full_;
    std::optional<CompressedTrajectory> compressed_;
    std::vector<Observer*> observers_;
    Stopwatch since_checkpoint_;
};

RunReport take_steps(const Job& job, DynamicsOutputs& outputs) {
    const MdrunOptions& options = job.options;
    Model& model = job.model;
    Progress progress(job);
    RunListener listener{
        .started = [&](const std::string& choice) { job.announce_hardware(choice); },
        .progressed = [&](std::int64_t steps_done, double seconds) { progress.update(steps_done, seconds); },
        .should_stop = [&] { return job.stop.is_met(); },
        .wants_checkpoint = [&] { return outputs.wants_checkpoint(); },
        .save_checkpoint = std::bind_front(&DynamicsOutputs::save_checkpoint, &outputs),
        .anchor = job.continuation.anchor(job.input, model),
        .skips_first_frame = job.continuation.appended() != nullptr};
    if (options.resets_halfway) {
        listener.warm_up_steps = model.protocol.steps / 2;
        listener.warm_up_seconds = options.most_hours ? std::optional(*options.most_hours * 3600 / 2) : std::nullopt;
    } else {
        listener.warm_up_steps = options.reset_step;
    }
    try {
        return job.simulation.run(model.system, model.state, model.protocol, outputs.observers(), listener);
    } catch (const RunFault& fault) {
        model.state = *fault.last_good;
        std::string message = fault.what();
        Problems().attempt([&] { message = fault.with_saved_frame(job.write_state(false)); });
        throw Error(message);
    }
}

}  // namespace

void run_dynamics(const Job& job) {
    Model& model = job.model;
    job.continuation.back_up_stale_checkpoints();
    DynamicsOutputs outputs(job);
    const std::int64_t last_step = model.state.step + model.protocol.steps;
    RunReport report = take_steps(job, outputs);

    const bool is_finished = model.state.step == last_step;
    if (job.options.checkpoints.minutes && model.protocol.steps > 0 &&
        (job.options.writes_configuration || !is_finished)) {
        outputs.save_checkpoint(model.state, report.anchor);
    }
    std::swap(report.last_frame.state, model.state);
    outputs.close(report.last_frame);
    std::swap(report.last_frame.state, model.state);
    job.write_last_configuration(is_finished);
    job.log.write(time_accounting(report));
    job.log.announce(performance(report, model));
}

}  // namespace brisk::gromacs
