#include "engine/minimiser/minimiser.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/stopwatch.h"
#include "engine/fault_message.h"
#include "engine/minimiser/descent.h"
#include "engine/output_thread.h"

namespace brisk::minimiser {
namespace {

/// For the choice of back end.
constexpr std::int64_t usual_evaluations = 1000;

/// One minimisation, from its first frame to its last.
class Search {
public:
    Search(Landscape& landscape, const Minimisation& settings, std::span<Observer* const> observers,
           const MinimisationListener& listener, std::int64_t first_step)
        : landscape_(landscape),
          settings_(settings),
          observers_(observers),
          listener_(listener),
          first_step_(first_step),
          here_(landscape.start()) {}

    MinimisationReport execute(Descent& descent) {
        report_.first_energy = report_.previous_energy = here_.energy();
        report_.first_forces = here_.summary;
        const bool must_iterate =
            (settings_.backtracks() || settings_.is_damped_dynamics()) && settings_.most_iterations > 0;
        std::optional<End> end = announce({settings_.first_step}, std::nullopt);
        if (!end && !must_iterate) {
            end = reason_to_end();
        }
        while (!end) {
            end = iterate(descent);
        }
        output_.drain();
        report_.end = *end;
        report_.evaluations = landscape_.evaluations();
        report_.last_energy = here_.energy();
        report_.forces = here_.summary;
        report_.last_frame = landscape_.frame_at(
            here_, first_step_ + report_.iterations,
            {.totals = true, .positions = true, .velocities = true, .forces = true, .columns = true});
        return std::move(report_);
    }

private:
    std::optional<End> iterate(Descent& descent) {
        const double before = report_.previous_energy = here_.energy();
        landscape_.set_step(first_step_ + report_.iterations + 1);
        const std::optional<Descent::Attempt> attempt = descent.iterate(here_);
        if (!attempt) {
            return reason_to_end().value_or(End::stalled);
        }
        ++report_.iterations;
        report_.last_multiple = attempt->multiple;
        if (attempt->end) {
            return announce(*attempt, attempt->end);
        }
        landscape_.settle(here_, report_.iterations);
        const double after = here_.energy();
        const double size = (std::abs(after) + std::abs(before) + settings_.negligible_energy) / 2;
        const bool has_settled = attempt->rejected == nullptr && attempt->may_have_settled &&
                                 std::abs(after - before) < settings_.energy_change * size;
        return announce(*attempt, has_settled ? End::small_energy_change : reason_to_end());
    }

    std::optional<End> reason_to_end() const {
        using Norm = Minimisation::Norm;
        const ForceSummary& forces = here_.summary;
        const double norm = settings_.norm == Norm::all    ? forces.norm
                            : settings_.norm == Norm::atom ? forces.largest
                                                           : forces.largest_component;
        if (forces.largest <= std::max(settings_.largest_force, 0.0) || norm <= settings_.force_norm) {
            return End::small_forces;
        }
        if (report_.iterations >= settings_.most_iterations) {
            return End::out_of_iterations;
        }
        if (landscape_.evaluations() >= settings_.most_evaluations) {
            return End::out_of_evaluations;
        }
        return listener_.should_stop && listener_.should_stop() ? std::optional(End::stopped) : std::nullopt;
    }

    /// Gives `end`, or the one that an observer asks for.
    std::optional<End> announce(const Descent::Attempt& attempt, std::optional<End> end) {
        if (listener_.iterated) {
            const Point& point = attempt.rejected != nullptr ? *attempt.rejected : here_;
            listener_.iterated(
                {report_.iterations, attempt.rejected == nullptr, attempt.step, point.totals, point.summary});
        }
        const std::int64_t step = first_step_ + report_.iterations;
        const bool is_for_all = settings_.shows_early_end && end && end != End::out_of_iterations;
        Fields fields;
        std::vector<Observer*> due;
        for (Observer* observer : observers_) {
            if (is_for_all || observer->next_step(step) == step) {
                fields = fields | observer->fields();
                due.push_back(observer);
            }
        }
        if (due.empty()) {
            return end;
        }
        // Outputs may read the box's reference, which the next iteration can change.
        if (report_.iterations > 0 && !end && settings_.box == nullptr &&
            std::ranges::none_of(due, &Observer::may_end_run)) {
            output_.submit(landscape_.frame_at(here_, step, fields), due);
            return end;
        }
        output_.deliver(landscape_.frame_at(here_, step, fields), due);
        return !end && std::ranges::any_of(due, &Observer::ends_run) ? End::stopped : end;
    }

    Landscape& landscape_;
    const Minimisation& settings_;
    std::span<Observer* const> observers_;
    const MinimisationListener& listener_;
    std::int64_t first_step_;
    MinimisationReport report_;
    Point here_;
    OutputThread output_;
};

/// A search also comes to rest where two atoms cannot get apart, or where opposite charges have fallen into each other.
void refuse_overlap(const System& system, const MinimisationReport& report) {
    const Frame& frame = report.last_frame;
    if (report.forces.atom >= system.atom_count()) {
        return;
    }
    const std::optional<Neighbour> nearest = nearest_neighbour(report.forces.atom, system, frame.state);
    const double energy_per_atom = std::abs(frame.totals.potential_energy()) / static_cast<double>(system.atom_count());
    if (nearest && nearest->overlaps && report.forces.largest * nearest->distance > energy_per_atom) {
        throw Error(fmt::format(
            "step {}: the minimiser cannot separate atoms {} and {}, which are {:.3g} apart with a force of {:.3g}. "
            "Move or remove one of them in the starting structure",
            frame.state.step, system.ids[report.forces.atom], system.ids[nearest->atom], nearest->distance,
            report.forces.largest));
    }
}

}  // namespace

MinimisationReport minimise(BackendPool& backends, const System& system, State& state, const Minimisation& settings,
                            std::span<Observer* const> observers, const MinimisationListener& listener) {
    if (!(settings.first_step > 0)) {
        throw Error("the minimiser's first step must be positive");
    }
    if (settings.box != nullptr && !settings.backtracks()) {
        throw Error("this method of minimisation cannot relax the box");
    }
    const Stopwatch clock;
    State start = state;
    if (!settings.program) {
        start.coupling.clear();
    }
    if (settings.is_damped_dynamics()) {
        std::ranges::fill(start.velocities, Vec3d{});
    }
    Evaluator evaluator(backends, system, start,
                        std::min({usual_evaluations, settings.most_iterations, settings.most_evaluations}),
                        settings.program);
    if (listener.started) {
        listener.started(evaluator.description());
    }
    Landscape landscape(evaluator, system, std::move(start), settings, backends.cpu_threads());
    const std::unique_ptr<Descent> descent = make_descent(landscape, settings, system.force_field.cutoff());
    MinimisationReport report = Search(landscape, settings, observers, listener, state.step).execute(*descent);
    if (report.end != End::small_forces && report.end != End::out_of_iterations &&
        report.end != End::out_of_evaluations && report.end != End::stopped) {
        refuse_overlap(system, report);
    }
    if (evaluator.is_sound()) {
        backends.note_good_end();
    }
    state = std::exchange(report.last_frame.state, {});
    report.threads = evaluator.threads();
    report.seconds = clock.seconds();
    return report;
}

}  // namespace brisk::minimiser
