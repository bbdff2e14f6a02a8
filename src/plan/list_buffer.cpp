#include "plan/list_buffer.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "plan/seen_density.h"

namespace brisk {
namespace {

/// Errors of like and unlike charges cancel, but for the order that charges keep at the cut-off. This share of their
/// magnitudes is allowed for it.
constexpr double charge_order = 0.15;

double thermal_energy_now(const System& system, const State& state) {
    double twice_kinetic = 0;
    double degrees_of_freedom = -static_cast<double>(system.constraints.size());
    for (std::size_t atom = 0; atom < state.velocities.size(); ++atom) {
        twice_kinetic += system.masses[atom] * squared_length(state.velocities[atom]);
        degrees_of_freedom += system.masses[atom] > 0 ? 3 : 0;
    }
    return twice_kinetic / std::max(degrees_of_freedom, 1.0);
}

/// The rate that all atoms feel at least.
double least_friction(const Thermostat& thermostat) {
    if (thermostat.kind != Thermostat::Kind::langevin || thermostat.baths.empty()) {
        return 0;
    }
    double least = std::numeric_limits<double>::infinity();
    for (const Bath& bath : thermostat.baths) {
        least = std::min(least, bath.time_constant > 0 ? 1 / bath.time_constant : 0);
    }
    return least;
}

/// Entry n is the mean of (x - skin)^(n + 1) / (n + 1)! over the normal moves x that exceed the skin. That is the
/// integral of depth^n / n! inside the cut-off, over pairs of unit density that started outside the list.
std::array<double, 4> depth_moments(double skin, double variance) {
    const double width = std::sqrt(2 * variance);
    const double tail = std::erfc(skin / width) / 2;
    std::array<double, 4> moments{};
    moments[0] = width * std::numbers::inv_sqrtpi / 2 * std::exp(-square(skin / width)) - skin * tail;
    for (std::size_t n = 1; n < moments.size(); ++n) {
        moments[n] = (variance * (n == 1 ? tail : moments[n - 2]) - skin * moments[n - 1]) / static_cast<double>(n + 1);
    }
    return moments;
}

/// The missed pairs' forces, or their energies.
struct ErrorSum {
    double van_der_waals = 0, coulomb = 0, coulomb_magnitudes = 0;

    void add(const CutoffForces& forces, double share, const double* moments) {
        for (std::size_t n = 0; n < forces.coulomb.size(); ++n) {
            van_der_waals += share * moments[n] * forces.van_der_waals[n];
            coulomb += share * moments[n] * forces.coulomb[n];
            coulomb_magnitudes += share * moments[n] * forces.coulomb_magnitudes[n];
        }
    }
    double total() const { return van_der_waals + std::max(std::abs(coulomb), charge_order * coulomb_magnitudes); }
};

}  // namespace

bool ListBuffer::applies(const System& system, const StepPlan& plan) {
    const std::optional<ListTolerance>& tolerance = plan.protocol.list_tolerance;
    const ForceField& force_field = system.force_field;
    return tolerance && tolerance->energy_drift > 0 && tolerance->thermal_energy > 0 && plan.protocol.time_step > 0 &&
           system.atom_count() > 0 && force_field.cutoff() > 0 && force_field.embedding_layers.empty() &&
           force_field.three_body_layers.empty();
}

ListBuffer::ListBuffer(const System& system, const State& state, const StepPlan& plan)
    : tolerance_(plan.protocol.list_tolerance.value()),
      time_step_(plan.protocol.time_step),
      friction_(least_friction(plan.protocol.thermostat)),
      cutoff_(system.force_field.cutoff()),
      density_(seen_density(state, cutoff_)) {
    tolerance_.thermal_energy = std::max(tolerance_.thermal_energy, thermal_energy_now(system, state));
    const MobilityKinds mobilities = classify_mobilities(system, state, plan.protocol);
    kinds_ = mobilities.kinds;
    forces_ = sum_cutoff_forces(system, mobilities);
    for (const std::size_t count : mobilities.atom_counts) {
        shares_.push_back(static_cast<double>(count) / static_cast<double>(system.atom_count()));
    }
}

/// A velocity is forgotten as exp(-friction t), or as exp(-(frequency t)^2 / 2). The latter starts as the true
/// correlation does, and lacks the rebound that keeps real moves shorter still.
double ListBuffer::flight(double time, double frequency) const {
    const double x = friction_ * time;
    const double y = frequency * time / std::numbers::sqrt2;
    const double damped = x < 1e-4 ? 1 : 2 * (x + std::expm1(-x)) / square(x);
    const double caged =
        y < 1e-4 ? 1 : (y * std::erf(y) / std::numbers::inv_sqrtpi + std::expm1(-square(y))) / square(y);
    return tolerance_.thermal_energy * square(time) * std::min(damped, caged);
}

/// A swing shows in full across its arm and not at all along it. Two directions stand for all, by Gauss's rule.
std::vector<ListBuffer::Spread> ListBuffer::spreads_after(double time) const {
    std::vector<Spread> all;
    for (std::size_t kind = 0; kind < kinds_.size(); ++kind) {
        const Mobility& mobility = kinds_[kind];
        const double centre = mobility.centre * flight(time, mobility.cage.shaking);
        if (mobility.arm == 0) {
            all.push_back({kind, 1, centre});
            continue;
        }
        const double arc = mobility.swing * flight(time, mobility.cage.rocking);
        const double chord = -square(mobility.arm) * std::expm1(-arc / square(mobility.arm));
        all.push_back({kind, 0.652145, centre + (1 - square(0.339981)) * chord});
        all.push_back({kind, 0.347855, centre + (1 - square(0.861136)) * chord});
    }
    return all;
}

ListBuffer::Missed ListBuffer::missed(double age, double skin) const {
    const std::vector<Spread> spreads = spreads_after(age);
    ErrorSum energy;
    ErrorSum force;
    for (std::size_t a = 0; a < spreads.size(); ++a) {
        for (std::size_t b = 0; b <= a; ++b) {
            const double variance = spreads[a].variance + spreads[b].variance;
            // Past eight standard deviations nothing is left but rounding errors.
            if (square(skin) >= 64 * variance) {
                continue;
            }
            const std::array<double, 4> moments = depth_moments(skin, variance);
            const CutoffForces& forces = forces_[spreads[a].kind * kinds_.size() + spreads[b].kind];
            const double share = (a == b ? 1 : 2) * spreads[a].share * spreads[b].share;
            force.add(forces, share, moments.data());
            energy.add(forces, share, moments.data() + 1);
        }
    }
    const double half_shell = 2 * std::numbers::pi * (cutoff_ + skin) * density_;
    return {half_shell * energy.total(), half_shell * force.total()};
}

ListErrors ListBuffer::errors(int steps, double skin, double exposed_share) const {
    // The energy jumps by that of the missed pairs when a list is renewed, but their virial is lacking all along.
    const int samples = std::min(steps, 8);
    double force = 0;
    for (int k = 0; k < samples; ++k) {
        force += missed(((k + 0.5) * steps / samples - 0.5) * time_step_, skin).force / samples;
    }
    // A force acts for half a step past its time.
    const double energy = missed((steps - 0.5) * time_step_, skin).energy;
    return {.energy_drift = steps > 1 ? exposed_share * energy / (steps * time_step_) : 0,
            .pressure = exposed_share * density_ * cutoff_ * force / 3};
}

double ListBuffer::skin(int steps, double exposed_share, double tolerance_share) const {
    const auto suffices = [&](double skin) {
        const ListErrors expected = errors(steps, skin, exposed_share / tolerance_share);
        return expected.energy_drift <= aimed_share_of_drift * tolerance_.energy_drift &&
               (tolerance_.pressure <= 0 || expected.pressure <= tolerance_.pressure);
    };
    double mean_variance = 0;
    double largest_variance = 0;
    for (const Spread& spread : spreads_after((steps - 1) * time_step_)) {
        mean_variance += 2 * shares_[spread.kind] * spread.share * spread.variance;
        largest_variance = std::max(largest_variance, 2 * spread.variance);
    }
    // The force at the cut-off does not tell of the core, which in a thin gas an unlisted atom could otherwise reach.
    double thin = std::max(5 * std::sqrt(mean_variance) - 0.6 * cutoff_, 0.0);
    if (suffices(thin)) {
        return thin;
    }
    double thick = thin + 8 * std::sqrt(largest_variance);
    while (thick - thin > 2e-4 * cutoff_) {
        const double middle = (thin + thick) / 2;
        (suffices(middle) ? thick : thin) = middle;
    }
    return thick;
}

}  // namespace brisk
