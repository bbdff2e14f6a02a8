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

using End = MinimisationReport::End;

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
        announce({settings_.first_step});
        std::optional<End> end = reason_to_end();
        while (!end) {
            end = iterate(descent);
        }
        output_.drain();
        return {.end = *end,
                .iterations = iterations_,
                .evaluations = landscape_.evaluations(),
                .forces = here_.summary,
                .last_frame = landscape_.frame_at(
                    here_, first_step_ + iterations_,
                    {.totals = true, .positions = true, .velocities = true, .forces = true, .columns = true})};
    }

private:
    std::optional<End> iterate(Descent& descent) {
        const double before = here_.energy();
        const std::optional<Descent::Attempt> attempt = descent.iterate(here_);
        if (!attempt) {
            return reason_to_end().value_or(End::stalled);
        }
        ++iterations_;
        announce(*attempt);
        const double after = here_.energy();
        const bool has_settled =
            attempt->rejected == nullptr &&
            std::abs(after - before) < settings_.energy_change * (std::abs(after) + std::abs(before)) / 2;
        return has_settled ? End::small_energy_change : reason_to_end();
    }

    std::optional<End> reason_to_end() const {
        if (here_.summary.largest <= std::max(settings_.largest_force, 0.0) ||
            here_.summary.norm <= settings_.force_norm) {
            return End::small_forces;
        }
        if (iterations_ >= settings_.most_iterations) {
            return End::out_of_iterations;
        }
        if (landscape_.evaluations() >= settings_.most_evaluations) {
            return End::out_of_evaluations;
        }
        return listener_.should_stop && listener_.should_stop() ? std::optional(End::stopped) : std::nullopt;
    }

    void announce(const Descent::Attempt& attempt) {
        if (listener_.iterated) {
            const Point& point = attempt.rejected != nullptr ? *attempt.rejected : here_;
            listener_.iterated({iterations_, attempt.rejected == nullptr, attempt.step, point.totals, point.summary});
        }
        const std::int64_t step = first_step_ + iterations_;
        Fields fields;
        std::vector<Observer*> due;
        for (Observer* observer : observers_) {
            if (observer->next_step(step) == step) {
                fields = fields | observer->fields();
                due.push_back(observer);
            }
        }
        if (!due.empty() && iterations_ == 0) {
            output_.deliver(landscape_.frame_at(here_, step, fields), due);
        } else if (!due.empty()) {
            output_.submit(landscape_.frame_at(here_, step, fields), due);
        }
    }

    Landscape& landscape_;
    const Minimisation& settings_;
    std::span<Observer* const> observers_;
    const MinimisationListener& listener_;
    std::int64_t first_step_;
    std::int64_t iterations_ = 0;
    Point here_;
    OutputThread output_;
};

/// A search also comes to rest where two atoms cannot get apart, or where opposite charges have fallen into each other.
void refuse_overlap(const System& system, const MinimisationReport& report) {
    const Frame& frame = report.last_frame;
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
    const Stopwatch clock;
    State start = state;
    if (!settings.program) {
        start.coupling.clear();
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
    if (report.end == End::stalled || report.end == End::small_energy_change) {
        refuse_overlap(system, report);
    }
    if (evaluator.is_sound()) {
        backends.note_good_end();
    }
    state = std::exchange(report.last_frame.state, {});
    report.seconds = clock.seconds();
    return report;
}

}  // namespace brisk::minimiser
