// Minimisers that let the atoms roll downhill, and stop them when they start to climb.

#include <algorithm>
#include <cmath>

#include "engine/minimiser/descent.h"

namespace brisk::minimiser {
namespace {

class DampedDynamics : public Descent {
protected:
    DampedDynamics(Landscape& landscape, const Minimisation& settings)
        : landscape_(landscape),
          math_(landscape.math()),
          velocities_(landscape.velocities()),
          longest_step_(settings.longest_step),
          time_step_(settings.time_step),
          inverse_masses_(landscape.system().masses) {
        for (double& mass : inverse_masses_) {
            mass = mass > 0 ? 1 / mass : 0;
        }
    }

    void stop() { std::ranges::fill(velocities_, Vec3d{}); }

    void kick(const Field& forces, double time) {
        math_.for_each([&](std::size_t atom) { velocities_[atom] += (time * inverse_masses_[atom]) * forces[atom]; });
    }

    /// The time step, or less if the present velocities would carry an atom too far.
    double safe_time() const { return std::min(time_step_, landscape_.furthest(velocities_, longest_step_)); }

    /// Leaves the point that it came from in `other_`. Where the forces fail it goes less far; false if that is no use.
    bool drift(Point& here, double time) {
        constexpr int most_halvings = 20;
        for (int halvings = 0; halvings < most_halvings; ++halvings) {
            landscape_.move(here, velocities_, std::ldexp(time, -halvings), other_);
            if (std::isfinite(other_.energy())) {
                std::swap(here, other_);
                return true;
            }
        }
        return false;
    }

    Attempt conclude(Point& here, std::int64_t delay) {
        landscape_.count_velocities(here);
        return {.may_have_settled = iterations_ - last_stop_ > delay};
    }

    Landscape& landscape_;
    const FieldMath& math_;
    Field& velocities_;
    double longest_step_, time_step_;
    std::vector<double> inverse_masses_;
    Point other_;
    std::int64_t iterations_ = 0, last_stop_ = 0;
};

/// Keeps only the part of the velocities that lies along the forces (Sheppard, Terrell and Henkelman, 2008).
class QuickMin : public DampedDynamics {
public:
    QuickMin(Landscape& landscape, const Minimisation& settings) : DampedDynamics(landscape, settings) {}

    std::optional<Attempt> iterate(Point& here) override {
        constexpr std::int64_t delay = 5;
        ++iterations_;
        const double power = math_.inner(velocities_, here.forces);
        last_stop_ = power < 0 ? iterations_ : last_stop_;
        const double share = power > 0 ? power / square(here.summary.norm) : 0;
        math_.for_each([&](std::size_t atom) { velocities_[atom] = share * here.forces[atom]; });
        const double time = safe_time();
        if (!drift(here, time)) {
            return Attempt{.end = End::stalled};
        }
        kick(other_.forces, time);
        return conclude(here, delay);
    }
};

class Fire : public DampedDynamics {
public:
    Fire(Landscape& landscape, const Minimisation& settings)
        : DampedDynamics(landscape, settings),
          fire_(settings.fire),
          first_time_step_(time_step_),
          mixing_(fire_.first_mixing) {}

    std::optional<Attempt> iterate(Point& here) override {
        if (++iterations_ == 1 && fire_.integrator == Integrator::leapfrog) {
            kick(here.forces, -time_step_ / 2);
        }
        std::optional<Steering> steering;
        double time = 0;
        if (math_.inner(velocities_, here.forces) > 0) {
            steering = speed_up(here);
            time = fire_.corrects_bias ? time_step_ : safe_time();
        } else {
            if (const std::optional<End> end = slow_down(here)) {
                return Attempt{.end = end};
            }
            kick(here.forces, time_step_);
            time = safe_time();
            stop();
        }
        const double early_share = fire_.integrator == Integrator::verlet           ? 0.5
                                   : fire_.integrator == Integrator::explicit_euler ? 0
                                                                                    : 1;
        kick(here.forces, early_share * time);
        if (steering) {
            steer(*steering, here.forces, time);
        }
        // The time was chosen before the kick, which in an overlap would now throw atoms out of the system.
        constexpr double most_overshoot = 10;
        if (!drift(here, std::min(time, landscape_.furthest(velocities_, most_overshoot * longest_step_)))) {
            return Attempt{.end = End::stalled};
        }
        if (early_share < 1) {
            kick(early_share > 0 ? here.forces : other_.forces, (1 - early_share) * time);
        }
        return conclude(here, fire_.delay);
    }

private:
    using Integrator = FireSettings::Integrator;

    /// The new velocities are these multiples of the old ones and of the forces.
    struct Steering {
        double of_velocity, of_force;
    };

    Steering speed_up(const Point& here) {
        constexpr double least_mixing = 1e-10, least_force = 1e-10;
        uphill_steps_ = 0;
        double bias = 1;
        if (fire_.corrects_bias) {
            mixing_ = std::max(mixing_, least_mixing);
            bias -= std::pow(1 - mixing_, iterations_ - last_stop_);
        }
        const double speed = std::sqrt(math_.inner(velocities_, velocities_)), force = here.summary.norm;
        const Steering steering{(1 - mixing_) / bias, force > least_force ? mixing_ * speed / force / bias : 0};
        if (iterations_ - last_stop_ > fire_.delay) {
            time_step_ = std::min(time_step_ * fire_.time_growth, first_time_step_ * fire_.longest_time);
            mixing_ *= fire_.mixing_shrinkage;
        }
        return steering;
    }

    std::optional<End> slow_down(Point& here) {
        last_stop_ = iterations_;
        if (iterations_ >= fire_.delay || !fire_.delays_first_slowing) {
            mixing_ = fire_.first_mixing;
            if (time_step_ * fire_.time_shrinkage >= first_time_step_ * fire_.shortest_time) {
                time_step_ *= fire_.time_shrinkage;
            }
        }
        if (++uphill_steps_ > fire_.most_uphill && fire_.most_uphill > 0) {
            return End::kept_climbing;
        }
        if (fire_.steps_back && math_.inner(velocities_, velocities_) > 0) {
            const double back = -safe_time() / 2;
            if (fire_.corrects_bias) {  // This variant goes on with the forces that it has.
                math_.for_each([&](std::size_t atom) { here.positions[atom] += back * velocities_[atom]; });
            } else if (!drift(here, back)) {
                return End::stalled;
            }
        }
        stop();
        return std::nullopt;
    }

    void steer(const Steering& steering, const Field& forces, double time) {
        const double top_speed = longest_step_ / time;
        math_.for_each([&](std::size_t atom) {
            Vec3d& velocity = velocities_[atom];
            velocity = steering.of_velocity * velocity + steering.of_force * forces[atom];
            for (int axis = 0; axis < 3 && fire_.corrects_bias; ++axis) {
                velocity[axis] = std::clamp(velocity[axis], -top_speed, top_speed);
            }
        });
    }

    FireSettings fire_;
    double first_time_step_, mixing_;
    std::int64_t uphill_steps_ = 0;
};

}  // namespace

std::unique_ptr<Descent> make_damped_dynamics(Landscape& landscape, const Minimisation& settings) {
    if (settings.method == Minimisation::Method::fire) {
        return std::make_unique<Fire>(landscape, settings);
    }
    return std::make_unique<QuickMin>(landscape, settings);
}

}  // namespace brisk::minimiser
