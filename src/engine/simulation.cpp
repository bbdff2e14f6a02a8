#include "engine/simulation.h"

#include <fmt/core.h>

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
constexpr Fields state_fields{.positions = true, .velocities = true, .columns = true};
/// A load costs some tens of steps, and going on from a checkpoint up to this many.
constexpr std::int64_t steps_between_anchors = 5000;
// The state is copied now and then, in case the run goes wrong.
constexpr double least_seconds_between_copies = 2;
constexpr double share_of_time_for_copies = 0.002;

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

        const std::int64_t loaded_step = start(state);
        report_.setup_seconds = clock.lap();
        output_seconds_ = audit_seconds_ = 0;

        first_timed_step_ = first_step;
        try {
            take_steps(first_step, loaded_step, clock);
        } catch (const AtomFault& fault) {
            output_.drain();
            throw RunFault(fault_message(fault, system_, state), state_before(fault, copy_ ? *copy_ : state));
        } catch (const Error& error) {
            if (!is_computing_) {
                throw;
            }
            throw RunFault(error.what(), copy_ ? *copy_ : state);
        }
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
    /// Returns the step that the back end is at.
    std::int64_t start(const State& state) {
        Stop stop = next_stop(state.step, state.step);
        if (listener_.skips_first_frame) {
            stop.observers.clear();
        }
        const bool has_retraced = retrace(state, stop.fields);
        if (!has_retraced && !listener_.goes_on) {
            evaluate(stop.fields);
            if (listener_.save_checkpoint && choice_.is_repeatable()) {
                report_.anchor = {state, choice_.description};
            }
        }
        const Frame frame = stop.observers.empty() ? Frame{} : snapshot(stop.fields);
        if (listener_.started) {
            listener_.started(choice_.description + (has_retraced ? ", going on bit for bit" : ""));
        }
        audit();
        output_.deliver(frame, stop.observers);
        heed(stop);
        const std::int64_t step = has_retraced && choice_.is_gpu ? return_to_regular_stop(state.step) : state.step;
        warm_up_ = has_retraced || listener_.goes_on ? statistics() : warm_up_;
        return step;
    }

    /// A GPU rounds differently where it stops, and an unbroken run may not have stopped at `step`. So this goes to the
    /// last step before it at which that run did, and returns it.
    std::int64_t return_to_regular_stop(std::int64_t step) {
        std::int64_t regular = report_.anchor->state.step;
        for (std::int64_t next = regular; next <= step && regular < last_step_;
             next = next_stop(regular + 1, regular + choice_.steps_per_batch).step) {
            regular = next;
        }
        if (regular < step) {
            load(report_.anchor->state);
            pass_on(report_.anchor->state.step, regular);
        }
        return regular;
    }

    /// Goes from the listener's anchor to `state`. If it cannot, as after a change of input, `state` is left loaded.
    bool retrace(const State& state, Fields wanted) {
        const std::optional<RunAnchor>& anchor = listener_.anchor;
        if (!anchor || anchor->hardware != choice_.description || anchor->state.step >= state.step ||
            state.step - anchor->state.step > steps_between_anchors) {
            return false;
        }
        try {
            load(anchor->state);
            pass_on(anchor->state.step, state.step);
            if (backend_.snapshot({.positions = true}).state.positions == state.positions) {
                report_.anchor = anchor;
                renew_anchor(state.step, wanted);
                return true;
            }
        } catch (const Error&) {
            // Another input may fail on the way, and still be sound from `state` on.
        }
        backend_.load(system_, state, choice_.plan, choice_.precision);
        return false;
    }

    void load(const State& state, Fields wanted = {}) {
        BackendStatistics so_far = statistics();
        backend_.load(system_, state, choice_.plan, choice_.precision);
        evaluate(wanted);
        earlier_ = std::move(so_far);
    }

    /// Kernels with energies round differently, and a start should not depend on who is watching.
    void evaluate(Fields wanted) { backend_.evaluate(wanted | Fields{.totals = true}); }

    /// Takes steps just as `take_steps` would, but shows them to nobody.
    void pass_on(std::int64_t step, std::int64_t last) {
        while (step < last) {
            const Stop stop = next_stop(step + 1, std::min(step + choice_.steps_per_batch, last));
            backend_.advance(stop.step - step, stop.fields);
            step = stop.step;
        }
    }

    void renew_anchor(std::int64_t step, Fields wanted = {}) {
        if (report_.anchor && step % steps_between_anchors == 0 && step < last_step_) {
            report_.anchor->state = backend_.snapshot(state_fields).state;
            load(report_.anchor->state, wanted);
        }
    }

    /// That of the step before the fault, if the run from `earlier` goes wrong in the same way again; else `earlier`.
    State state_before(const AtomFault& fault, const State& earlier) {
        std::optional<State> before;
        try {
            if (fault.step - 1 > earlier.step) {
                load(earlier);
                pass_on(earlier.step, fault.step - 1);
                before = backend_.snapshot(state_fields).state;
                backend_.advance(1, {.totals = true});
                backend_.snapshot({.totals = true});
            }
        } catch (const AtomFault& again) {
            if (before && again.step == fault.step && again.atom == fault.atom) {
                return std::move(*before);
            }
        } catch (const Error&) {
            // The first fault is the one to report.
        }
        return earlier;
    }

    void keep_state(double seconds) {
        if (listener_.wants_checkpoint && listener_.wants_checkpoint()) {
            const Stopwatch clock;
            output_.drain();
            copy_ = backend_.snapshot(state_fields).state;
            listener_.save_checkpoint(*copy_, report_.anchor);
            output_seconds_ += clock.seconds();
        } else if (seconds > next_copy_) {
            const Stopwatch clock;
            copy_ = backend_.snapshot(state_fields).state;
            next_copy_ = seconds + std::max(least_seconds_between_copies, clock.seconds() / share_of_time_for_copies);
        }
    }

    void take_steps(std::int64_t first_step, std::int64_t loaded_step, const Stopwatch& clock) {
        const std::int64_t batch = audit_ ? 1 : choice_.steps_per_batch;
        double next_progress = seconds_between_progress_calls;
        for (std::int64_t step = loaded_step; step < last_step_;) {
            const std::int64_t warm_up_left =
                listener_.warm_up_steps ? first_step + *listener_.warm_up_steps - step : 0;
            const std::int64_t to_anchor =
                report_.anchor ? steps_between_anchors - step % steps_between_anchors : batch;
            const Stop stop = next_stop(step + 1, step + std::min({batch, last_step_ - step, to_anchor,
                                                                   warm_up_left > 0 ? warm_up_left : batch}));
            is_computing_ = true;
            backend_.advance(stop.step - step, stop.fields);
            is_computing_ = false;
            step = stop.step;
            attend(stop, step == last_step_);
            const double seconds = clock.seconds();
            if (step < last_step_) {
                keep_state(seconds);
                renew_anchor(step);
            }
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
        warm_up_ = statistics();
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

    void audit() {
        if (audit_) {
            const Stopwatch clock;
            const State now = backend_.snapshot({.positions = true}).state;
            report_.audited_pairs += audit_pairs(system_, now, backend_.listed_pairs());
            audit_seconds_ += clock.seconds();
        }
    }

    void heed(const Stop& stop) {
        last_step_ = std::ranges::any_of(stop.observers, &Observer::ends_run) ? stop.step : last_step_;
    }

    void attend(const Stop& stop, bool waits) {
        audit();
        if (!stop.observers.empty()) {
            const Stopwatch clock;
            if (waits || std::ranges::any_of(stop.observers, &Observer::may_end_run)) {
                output_.deliver(snapshot(stop.fields), stop.observers);
                heed(stop);
            } else {
                output_.submit(snapshot(stop.fields), stop.observers);
            }
            output_seconds_ += clock.seconds();
        }
    }

    Frame snapshot(Fields fields) {
        is_computing_ = true;
        Frame frame = backend_.snapshot(with_prerequisites(fields, system_));
        const StepProgram* program = choice_.plan.protocol.program.get();
        complete_frame(frame, fields, system_, constant_terms_, program);
        frame.totals.coupling_energy = program == nullptr ? couplings_.energy(frame.state) : 0;
        require_finite_totals(frame);
        is_computing_ = false;
        return frame;
    }

    BackendStatistics statistics() const {
        BackendStatistics sum = backend_.statistics();
        add_statistics(sum, earlier_);
        return sum;
    }

    void break_down_time() {
        report_.threads = choice_.threads;
        report_.statistics = statistics();
        add_statistics(report_.statistics, warm_up_, -1);
        std::vector<StageTime>& stages = report_.statistics.stages;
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
    bool is_computing_ = false;  ///< Tells a fault of the run from one of its output.
    std::optional<State> copy_;
    double next_copy_ = least_seconds_between_copies;
    BackendStatistics earlier_;  ///< Before the last load.
    BackendStatistics warm_up_;
    double warm_up_seconds_ = 0;
    double output_seconds_ = 0;
    double audit_seconds_ = 0;
    RunReport report_;
    OutputThread output_;
};

}  // namespace

std::string RunFault::with_saved_frame(const std::string& path) const {
    return fmt::format("{}. The last good frame, of step {}, is in {}", what(), last_good->step, path);
}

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
        followed.steps += listener.anchor ? state.step - listener.anchor->state.step : 0;
        followed.steps = std::max(followed.steps, listener.expected_steps);
        const BackendChoice choice = listener.goes_on ? backends_->last() : backends_->load(system, state, followed);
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
