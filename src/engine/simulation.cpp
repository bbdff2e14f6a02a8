#include "engine/simulation.h"

#include <algorithm>
#include <utility>

#include "base/stopwatch.h"
#include "engine/backend_pool.h"
#include "engine/complete_frame.h"
#include "engine/fault_message.h"
#include "engine/minimiser/minimiser.h"
#include "engine/output_thread.h"
#include "engine/pair_audit.h"
#include "plan/coupling.h"

namespace brisk {
namespace {

constexpr double seconds_between_progress_calls = 0.2;
constexpr Fields last_frame_fields{
    .totals = true, .positions = true, .velocities = true, .forces = true, .columns = true};

/// A step at which the back end hands control back.
struct Stop {
    std::int64_t step;
    Fields fields;
    std::vector<Observer*> observers;
};

/// One run, from its first frame to its last.
class Run {
public:
    Run(const BackendChoice& choice, const System& system, std::span<Observer* const> observers,
        const RunListener& listener, bool audit)
        : choice_(choice),
          backend_(choice.backend),
          system_(system),
          constant_terms_(system),
          couplings_(system, choice.plan),
          observers_(observers),
          listener_(listener),
          audit_(audit) {}

    /// `clock` has run since the set-up began.
    RunReport execute(State& state, const Protocol& protocol, Stopwatch clock) {
        const std::int64_t first_step = state.step;
        last_step_ = first_step + protocol.steps;

        if (listener_.started) {
            listener_.started(choice_.description);
        }
        Stop stop = next_stop(first_step, first_step);
        backend_.evaluate(stop.fields);
        attend(stop, true);
        report_.setup_seconds = clock.lap();
        output_seconds_ = audit_seconds_ = 0;

        first_timed_step_ = first_step;
        take_steps(first_step, clock);
        const Stopwatch waiting;
        output_.drain();
        output_seconds_ += waiting.seconds();
        report_.loop_seconds = clock.seconds() - warm_up_seconds_;
        report_.timed_steps = last_step_ - first_timed_step_;

        report_.last_frame = snapshot(last_frame_fields);
        state = std::exchange(report_.last_frame.state, {});
        break_down_time();
        if (listener_.wants_pair_work) {
            report_.pair_work = backend_.pair_work();
        }
        return std::move(report_);
    }

private:
    void take_steps(std::int64_t first_step, const Stopwatch& clock) {
        const std::int64_t batch = audit_ ? 1 : choice_.steps_per_batch;
        double next_progress = seconds_between_progress_calls;
        for (std::int64_t step = first_step; step < last_step_;) {
            const std::int64_t warm_up_left = first_step + listener_.warm_up_steps.value_or(0) - step;
            const Stop stop = next_stop(
                step + 1, step + std::min({batch, last_step_ - step, warm_up_left > 0 ? warm_up_left : batch}));
            backend_.advance(stop.step - step, stop.fields);
            step = stop.step;
            attend(stop, step == last_step_);
            const double seconds = clock.seconds();
            if (listener_.progressed && seconds > next_progress) {
                listener_.progressed(step - first_step, seconds);
                next_progress = seconds + seconds_between_progress_calls;
            }
            if (first_timed_step_ == first_step && step < last_step_ &&
                (step - first_step == listener_.warm_up_steps ||
                 seconds > listener_.warm_up_seconds.value_or(seconds))) {
                end_warm_up(step, clock);
            }
            if (listener_.should_stop && listener_.should_stop()) {
                last_step_ = std::min(last_step_, step + 1);
            }
        }
    }

    void end_warm_up(std::int64_t step, const Stopwatch& clock) {
        first_timed_step_ = step;
        warm_up_ = backend_.statistics();
        warm_up_seconds_ = clock.seconds();
        output_seconds_ = audit_seconds_ = 0;
    }

    /// The first step from `earliest` on that an observer wants, or else `latest`.
    Stop next_stop(std::int64_t earliest, std::int64_t latest) const {
        Stop stop{.step = latest};
        for (Observer* observer : observers_) {
            const std::optional<std::int64_t> wanted = observer->next_step(earliest);
            if (wanted && *wanted < stop.step) {
                stop = {.step = *wanted};
            }
            if (wanted == stop.step) {
                stop.fields = stop.fields | observer->fields();
                stop.fields.totals |= observer->may_end_run();
                stop.observers.push_back(observer);
            }
        }
        stop.fields.totals |= stop.step == last_step_;
        return stop;
    }

    void attend(const Stop& stop, bool waits) {
        Stopwatch clock;
        if (audit_) {
            const State now = backend_.snapshot({.positions = true}).state;
            report_.audited_pairs += audit_pairs(system_, now, backend_.listed_pairs());
            audit_seconds_ += clock.lap();
        }
        if (!stop.observers.empty()) {
            if (waits || std::ranges::any_of(stop.observers, &Observer::may_end_run)) {
                output_.deliver(snapshot(stop.fields), stop.observers);
                last_step_ = std::ranges::any_of(stop.observers, &Observer::ends_run) ? stop.step : last_step_;
            } else {
                output_.submit(snapshot(stop.fields), stop.observers);
            }
            output_seconds_ += clock.lap();
        }
    }

    Frame snapshot(Fields fields) {
        Frame frame = backend_.snapshot(with_prerequisites(fields, system_));
        const StepProgram* program = choice_.plan.protocol.program.get();
        complete_frame(frame, fields, system_, constant_terms_, program);
        frame.totals.coupling_energy = program == nullptr ? couplings_.energy(frame.state) : 0;
        require_finite_totals(frame);
        return frame;
    }

    void break_down_time() {
        report_.threads = choice_.threads;
        report_.statistics = backend_.statistics();
        std::vector<StageTime>& stages = report_.statistics.stages;
        report_.statistics.list_builds -= warm_up_.list_builds;
        for (const StageTime& earlier : warm_up_.stages) {
            if (const auto same = std::ranges::find(stages, earlier.name, &StageTime::name); same != stages.end()) {
                same->seconds -= earlier.seconds;
            }
        }
        if (audit_) {
            stages.push_back({"Audit", audit_seconds_});
        }
        stages.push_back({"Output", output_seconds_});
        double rest = report_.loop_seconds;
        for (const StageTime& stage : stages) {
            rest -= stage.seconds;
        }
        stages.push_back({"Other", std::max(rest, 0.0)});
    }

    const BackendChoice& choice_;
    Backend& backend_;
    const System& system_;
    ConstantTerms constant_terms_;
    CouplingPlan couplings_;
    std::span<Observer* const> observers_;
    const RunListener& listener_;
    bool audit_;

    std::int64_t first_timed_step_ = 0;
    std::int64_t last_step_ = 0;
    BackendStatistics warm_up_;
    double warm_up_seconds_ = 0;
    double output_seconds_ = 0;
    double audit_seconds_ = 0;
    RunReport report_;
    OutputThread output_;
};

}  // namespace

Simulation::Simulation(EngineOptions options, Memory memory)
    : audit_pairs_(options.audit_pairs),
      backends_(std::make_unique<BackendPool>(options, memory == Memory::until_told)) {}

Simulation::~Simulation() = default;

bool Simulation::would_use_gpu(std::size_t atoms, std::int64_t steps) { return backends_->would_use_gpu(atoms, steps); }

void Simulation::note_new_system() { backends_->note_new_system(); }

RunReport Simulation::run(const System& system, State& state, const Protocol& protocol,
                          std::span<Observer* const> observers, const RunListener& listener) {
    const Stopwatch clock;
    try {
        Protocol followed = protocol;
        if (audit_pairs_) {
            followed.list_tolerance.reset();
        }
        const BackendChoice choice = backends_->load(system, state, followed);
        RunReport report = Run(choice, system, observers, listener, audit_pairs_).execute(state, protocol, clock);
        backends_->note_good_end();
        return report;
    } catch (const AtomFault& fault) {
        throw Error(fault_message(fault, system, state));
    }
}

MinimisationReport Simulation::minimise(const System& system, State& state, const Minimisation& settings,
                                        std::span<Observer* const> observers, const MinimisationListener& listener) {
    return minimiser::minimise(*backends_, system, state, settings, observers, listener);
}

Evaluator Simulation::evaluator(const System& system, const State& first, std::int64_t expected_count) {
    return {*backends_, system, first, expected_count};
}

}  // namespace brisk
