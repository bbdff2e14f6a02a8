#include "plan/skin_tuner.h"

#include <algorithm>
#include <cmath>

namespace brisk {
namespace {

// Skins are fractions of the cut-off.
constexpr double thinnest_skin = 0.03;
constexpr double skin_increment = 1.07;

constexpr std::int64_t builds_per_decision = 8;
constexpr double worthwhile_gain = 0.005;

/// The longest move in a step with no forces.
double fastest_move(const State& state, const StepPlan& plan) {
    double squared_speed = 0;
    for (const Vec3d& velocity : state.velocities) {
        squared_speed = std::max(squared_speed, squared_length(velocity));
    }
    double longest = plan.program ? std::sqrt(squared_speed) * std::abs(plan.protocol.time_step) : 0;
    for (const Stage& stage : plan.before_forces) {
        MovingAtom<double> fastest{.velocity = {std::sqrt(squared_speed), 0, 0}};
        apply_stages(plan.before_forces, stage.atoms, fastest);
        longest = std::max(longest, std::abs(fastest.position.x));
    }
    return longest;
}

}  // namespace

SkinTuner::SkinTuner(double cutoff, ListCosts costs, const State& state, const StepPlan& plan)
    : cutoff_(cutoff),
      costs_(costs),
      // Atoms at rest seldom stay so.
      skin_per_step_(std::max(2 * fastest_move(state, plan), 0.002 * cutoff)) {
    skin_ = cheapest_skin();
}

double SkinTuner::expected_life() const { return cutoff_ > 0 ? std::max(1.0, skin_ / skin_per_step_) : 1.0; }

void SkinTuner::observe(std::int64_t steps, std::int64_t builds) {
    steps_ += steps;
    builds_ += builds;
    const bool outlasts_estimate = static_cast<double>(steps_) > 2 * builds_per_decision * expected_life();
    if ((builds_ < builds_per_decision && !outlasts_estimate) || steps_ == 0 || cutoff_ == 0) {
        return;
    }
    skin_per_step_ = skin_ * static_cast<double>(std::max<std::int64_t>(builds_, 1)) / static_cast<double>(steps_);
    steps_ = builds_ = 0;
    if (const double best = cheapest_skin(); cost(best) < (1 - worthwhile_gain) * cost(skin_)) {
        skin_ = best;
    }
}

double SkinTuner::cost(double skin) const {
    return cube(cutoff_ + skin + costs_.padding) * (1 + costs_.build_over_step * skin_per_step_ / skin);
}

double SkinTuner::cheapest_skin() const {
    double best = thinnest_skin * cutoff_;
    while (best * skin_increment < thickest_skin * cutoff_ && cost(best * skin_increment) < cost(best)) {
        best *= skin_increment;
    }
    return best;
}

}  // namespace brisk
