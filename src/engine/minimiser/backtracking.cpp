// Steepest descent and conjugate gradients whose line searches start with the longest move that is allowed.

#include <algorithm>
#include <cmath>

#include "engine/minimiser/descent.h"
#include "engine/minimiser/directions.h"
#include "engine/minimiser/line_search.h"

namespace brisk::minimiser {
namespace {

class Backtracking : public Descent {
public:
    Backtracking(Landscape& landscape, const Minimisation& settings)
        : landscape_(landscape), math_(landscape.math()), settings_(settings), slope_search_(landscape) {
        if (settings.method == Minimisation::Method::backtracking_gradients) {
            directions_ = conjugate_directions(landscape);
        }
    }

    std::optional<Attempt> iterate(Point& here) override {
        const double fall = turn(here);
        if (!(fall > 0)) {
            return Attempt{.end = End::no_way_down};
        }
        const double furthest = std::min(1.0, landscape_.furthest(direction_, settings_.longest_step));
        Attempt attempt = settings_.line == Minimisation::Line::zero_slope ? flatten(here, fall, furthest)
                                                                           : halve(here, fall, furthest);
        if (!attempt.end) {
            std::swap(here, other_);
            multiple_ = attempt.multiple;
            if (landscape_.evaluations() >= settings_.most_evaluations) {
                attempt.end = End::out_of_evaluations;
            }
        }
        return attempt;
    }

private:
    struct Probe {
        double multiple, energy, fall;
    };

    /// Chooses the direction, and gives how fast the energy falls along it.
    double turn(const Point& here) {
        // Directions stay conjugate for at most as many iterations as there are coordinates.
        const bool starts_over = ++iterations_ % std::max<std::size_t>(3 * here.positions.size(), 1) == 0;
        if (directions_ && multiple_ > 0 && !starts_over) {
            directions_->remember(other_, direction_, multiple_, here);
            directions_->propose(here, direction_);
            if (const double fall = math_.inner(here.forces, direction_); fall > 0) {
                return fall;
            }
        }
        direction_ = here.forces;
        return square(here.summary.norm);
    }

    Probe probe(const Point& from, double multiple) {
        landscape_.move(from, direction_, multiple, other_);
        const double energy = other_.energy();
        return {multiple, energy, std::isfinite(energy) ? math_.inner(other_.forces, direction_) : energy};
    }

    /// Halves the step until the energy falls by a fair share of what the slope promises (Armijo's rule).
    Attempt halve(const Point& here, double fall, double furthest) {
        constexpr double fair_share = 0.4;
        // No move earns that share of the slope inside an overlap, but it is better to be out of it.
        constexpr double escape = 1e-15;
        const double start = here.energy();
        Probe earlier{0, start, fall};
        for (double multiple = furthest;; multiple /= 2) {
            const Probe trial = probe(here, multiple);
            if (std::abs(trial.energy) < escape * start && other_.summary.norm < escape * here.summary.norm) {
                return {.multiple = multiple};
            }
            double energy = trial.energy;
            if (settings_.line == Minimisation::Line::halving_and_secant && std::isfinite(energy)) {
                if (std::min(std::abs(trial.fall), std::abs(trial.fall - earlier.fall)) <
                    1e-20 * settings_.negligible_energy) {
                    return {.multiple = multiple, .end = End::no_curvature};
                }
                if (const std::optional<double> flat = secant(earlier, trial, furthest)) {
                    energy = probe(here, *flat).energy;
                    if (energy - start < settings_.negligible_energy) {
                        return {.multiple = multiple};
                    }
                }
                earlier = {multiple, energy, trial.fall};
            }
            const double fair_fall = fair_share * multiple * fall;
            if (start - energy >= fair_fall) {
                return {.multiple = multiple};
            }
            if (!(fair_fall > settings_.negligible_energy)) {
                const bool has_settled = settings_.line == Minimisation::Line::halving && energy < start;
                return {.multiple = multiple / 2, .end = has_settled ? End::small_energy_change : End::stalled};
            }
        }
    }

    /// Where the slope vanishes, if the energy between two probes is near enough to a parabola.
    static std::optional<double> secant(const Probe& a, const Probe& b, double furthest) {
        constexpr double tolerance = 0.1;
        const double width = b.multiple - a.multiple;
        const double misfit = std::abs(1 - (b.energy + width * (a.fall + b.fall) / 2) / a.energy);
        const double flat = b.multiple - width * b.fall / (b.fall - a.fall);
        return misfit <= tolerance && flat > 0 && flat < furthest ? std::optional(flat) : std::nullopt;
    }

    Attempt flatten(const Point& here, double fall, double furthest) {
        constexpr double flatness = 0.1;
        constexpr std::int64_t most_trials = 20;
        // After an overlap, the last multiple is too small to grow to a useful one within these trials.
        const double first = multiple_ > 0 ? std::max(multiple_, 1e-6 * furthest) : furthest;
        const std::optional<double> multiple =
            slope_search_.search({here, direction_, -fall, first, furthest, flatness, most_trials}, other_);
        return multiple ? Attempt{.multiple = *multiple} : Attempt{.end = End::stalled};
    }

    Landscape& landscape_;
    const FieldMath& math_;
    Minimisation settings_;
    LineSearch slope_search_;
    std::unique_ptr<Directions> directions_;
    Field direction_;
    Point other_;  ///< The trial during a search, and the last point between two.
    double multiple_ = 0;
    std::size_t iterations_ = 0;
};

}  // namespace

std::unique_ptr<Descent> make_backtracking(Landscape& landscape, const Minimisation& settings) {
    return std::make_unique<Backtracking>(landscape, settings);
}

}  // namespace brisk::minimiser
