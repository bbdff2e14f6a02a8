#pragma once

#include <cstddef>
#include <numbers>
#include <span>

#include "physics/number.h"

namespace brisk {

// Each thermostat gives the factor for the velocities of one bath.

template <class Real>
struct BathState {
    Real twice_kinetic;
    Real thermal_energy;  ///< The target.
    double degrees_of_freedom;
    double elapsed;  ///< The time since the last coupling, over the time constant.
};

/// The square of a factor that takes the temperature this share of the way to `ratio` times itself.
template <class Real>
Real partial_heating(const Real& ratio, double share) {
    return 1.0 + uniform<Real>(share) * (ratio - 1.0);
}

/// Relaxes the temperature, and damps its fluctuations too much for the canonical ensemble.
template <class Real>
Real berendsen_factor(const BathState<Real>& bath) {
    const Real ratio = uniform<Real>(bath.degrees_of_freedom) * bath.thermal_energy / bath.twice_kinetic;
    const Real squared = partial_heating(ratio, bath.elapsed);
    return select(bath.twice_kinetic > 0.0, sqrt(min(max(squared, Real(0.64)), Real(1.5625))), Real(1.0));
}

/// Noise indices that one bath may use.
constexpr int noise_indices_per_bath = 16;

/// A gamma variate, by the method of Marsaglia and Tsang (2000). All tries fail less than once in a million times, and
/// the result is then a typical value.
template <class Real, class Noise>
Real gamma_variate(double shape, const Noise& noise, int first_index) {
    if (shape <= 0) {
        return Real(0.0);
    }
    const double typical = (shape < 1 ? shape + 1 : shape) - 1.0 / 3;
    Real scale(1.0);
    for (int attempt = 0; attempt < (shape > 100 ? 2 : 5); ++attempt) {
        const Real normal = noise.normal(first_index + 1 + 2 * attempt);
        const Real proposed = max(cube(1.0 + uniform<Real>(1 / std::sqrt(9 * typical)) * normal), Real(1e-30));
        const Real log_chance = 0.5 * square(normal) + uniform<Real>(typical) * (1.0 - proposed + log(proposed));
        scale = select(log(noise.uniform(first_index + 2 + 2 * attempt)) < log_chance, proposed, scale);
    }
    if (shape < 1) {
        scale = scale * exp(log(noise.uniform(first_index)) / uniform<Real>(shape));
    }
    return uniform<Real>(typical) * scale;
}

/// Bussi, Donadio and Parrinello (2007): the kinetic energy takes the exact step that it would under Langevin friction.
template <class Real, class Noise>
Real stochastic_rescaling_factor(const BathState<Real>& bath, const Noise& noise, int first_index) {
    const Real renewed = uniform<Real>(-std::expm1(-bath.elapsed)) * bath.thermal_energy / bath.twice_kinetic;
    const Real along = uniform<Real>(std::exp(-bath.elapsed / 2)) + sqrt(renewed) * noise.normal(first_index);
    const Real across = 2.0 * renewed * gamma_variate<Real>((bath.degrees_of_freedom - 1) / 2, noise, first_index + 1);
    return select(bath.twice_kinetic > 0.0, sqrt(square(along) + across), Real(1.0));
}

/// What the first link of a Nose-Hoover chain holds back. Masses are in units of that of the other links, and energies
/// in units of the thermal energy for which that mass was chosen.
template <class Real>
struct ChainLoad {
    Real first_mass;
    Real heat;  ///< Twice the kinetic energy, over the first mass.
    Real target_heat{1.0};
    Real thermal_energy{1.0}, earlier_thermal_energy{1.0};  ///< At this step of the chain and at the last.
    Real undamped{1.0};                                     ///< The share of each friction that a drag leaves.
};

/// A reversible step, whose length is twice `half` in units of the inverse frequency. `integrals` may be empty.
template <class Real>
Real chain_factor(ChainLoad<Real> load, const Real& half, std::span<Real> frictions, std::span<Real> integrals) {
    const auto drive = [&](std::size_t link, const Real& thermal_energy, const Real& undamped) {
        const Real excess = link == 0   ? load.heat - load.target_heat
                            : link == 1 ? load.first_mass * square(frictions[0]) - thermal_energy
                                        : square(frictions[link - 1]) - thermal_energy;
        const Real damping = link + 1 < frictions.size() ? exp(-0.5 * half * frictions[link + 1]) : Real(1.0);
        frictions[link] = (frictions[link] * damping + half * excess) * undamped * damping;
    };
    for (std::size_t link = frictions.size(); link-- > 0;) {
        drive(link, load.earlier_thermal_energy, load.undamped);
    }
    Real factor = exp(-2.0 * half * frictions[0]);
    load.heat = load.heat * square(factor);
    for (std::size_t link = 0; link < integrals.size(); ++link) {
        integrals[link] += 2.0 * half * frictions[link];
    }
    for (std::size_t link = 0; link < frictions.size(); ++link) {
        drive(link, load.thermal_energy, Real(1.0));
    }
    return factor;
}

/// A step of a chain which oscillates with about the period of its time constant. `frictions` are in units of 2 pi over
/// that time.
template <class Real>
Real nose_hoover_factor(const BathState<Real>& bath, std::span<Real> frictions) {
    const Real degrees = uniform<Real>(bath.degrees_of_freedom);
    const auto is_warm = bath.thermal_energy > 0.0;
    const Real heat = select(is_warm, bath.twice_kinetic / (degrees * bath.thermal_energy), Real(1.0));
    const Real half = select(is_warm, uniform<Real>(std::numbers::pi * bath.elapsed), Real(0.0));
    return chain_factor<Real>({degrees, heat}, half, frictions, {});
}

}  // namespace brisk
