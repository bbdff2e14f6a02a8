#include "engine/minimiser/descent.h"

#include <algorithm>
#include <limits>

#include "engine/minimiser/directions.h"
#include "engine/minimiser/line_search.h"

namespace brisk::minimiser {
namespace {

/// Steps along the forces, further after each success and much less far after a failure.
class SteepestDescent : public Descent {
public:
    SteepestDescent(Landscape& landscape, const Minimisation& settings)
        : landscape_(landscape),
          longest_step_(settings.longest_step > 0 ? settings.longest_step : infinity),
          step_(std::min(settings.first_step, longest_step_)),
          shortest_step_(step_ * (landscape.is_single_precision() ? 1e-5 : 1e-10)) {}

    std::optional<Attempt> iterate(Point& here) override {
        if (step_ < shortest_step_) {
            return std::nullopt;
        }
        landscape_.move(here, here.forces, step_ / here.summary.largest, trial_);
        if (trial_.energy() >= here.energy()) {
            // A step that only broke constraints may have been little too long.
            return Attempt{std::exchange(step_, (trial_.energy() == infinity ? 0.5 : 0.2) * step_), &trial_};
        }
        std::swap(here, trial_);
        return Attempt{std::exchange(step_, std::min(1.2 * step_, longest_step_))};
    }

private:
    Landscape& landscape_;
    double longest_step_, step_, shortest_step_;
    Point trial_;
};

/// One line search an iteration. Where a proposed line leads nowhere, it starts over along the forces.
class LineDescent : public Descent {
public:
    LineDescent(Landscape& landscape, std::unique_ptr<Directions> directions, const Minimisation& settings,
                double cutoff)
        : landscape_(landscape),
          directions_(std::move(directions)),
          line_search_(landscape),
          settings_(settings),
          // A longer step could carry a bare charge over a repulsive wall and onto an opposite one.
          longest_step_(settings.longest_step > 0 ? settings.longest_step
                                                  : std::max(3 * settings.first_step, 0.03 * cutoff)) {}

    std::optional<Attempt> iterate(Point& here) override {
        if (is_wandering(here)) {
            return std::nullopt;
        }
        if (const std::optional<double> multiple = directions_->propose(here, direction_)) {
            if (const std::optional<Attempt> attempt = search(here, *multiple)) {
                return attempt;
            }
            directions_->forget();
        }
        direction_ = here.forces;
        return search(here, settings_.first_step / here.summary.largest);
    }

private:
    std::optional<Attempt> search(Point& here, double first_trial) {
        const double slope = -landscape_.math().inner(here.forces, direction_);
        if (!(slope < 0 && first_trial > 0)) {
            return std::nullopt;
        }
        const double reach = landscape_.math().summarise(direction_).largest;
        const std::optional<double> multiple =
            line_search_.search({here, direction_, slope, first_trial, longest_step_ / reach, directions_->flatness(),
                                 settings_.most_evaluations - landscape_.evaluations()},
                                next_);
        if (!multiple) {
            return std::nullopt;
        }
        // The curvature of an overlap that is now gone tells nothing of what lies ahead.
        if (next_.summary.norm < 0.01 * here.summary.norm) {
            directions_->forget();
        } else {
            directions_->remember(here, direction_, *multiple, next_);
        }
        std::swap(here, next_);
        return Attempt{*multiple * reach};
    }

    /// Steps that are judged by slopes alone could go on for ever once those too are mere rounding errors.
    bool is_wandering(const Point& here) {
        constexpr int patience = 100;
        const bool has_gained =
            here.energy() < lowest_energy_ - landscape_.noise(here) || here.summary.norm < lowest_norm_;
        if (has_gained) {
            lowest_energy_ = std::min(lowest_energy_, here.energy());
            lowest_norm_ = std::min(lowest_norm_, here.summary.norm);
        }
        idle_iterations_ = has_gained ? 0 : idle_iterations_ + 1;
        return idle_iterations_ > patience;
    }

    Landscape& landscape_;
    std::unique_ptr<Directions> directions_;
    LineSearch line_search_;
    Minimisation settings_;
    double longest_step_;
    Field direction_;
    Point next_;
    double lowest_energy_ = infinity;
    double lowest_norm_ = infinity;
    int idle_iterations_ = 0;
};

}  // namespace

std::unique_ptr<Descent> make_descent(Landscape& landscape, const Minimisation& settings, double cutoff) {
    if (settings.backtracks()) {
        return make_backtracking(landscape, settings);
    }
    if (settings.is_damped_dynamics()) {
        return make_damped_dynamics(landscape, settings);
    }
    if (settings.method == Minimisation::Method::steepest_descent) {
        return std::make_unique<SteepestDescent>(landscape, settings);
    }
    return std::make_unique<LineDescent>(landscape,
                                         settings.method == Minimisation::Method::lbfgs
                                             ? quasi_newton_directions(landscape, settings.memory)
                                             : conjugate_directions(landscape),
                                         settings, cutoff);
}

}  // namespace brisk::minimiser
