#pragma once

#include <array>
#include <numbers>

#include "base/tensor.h"
#include "physics/coupling/rescaling.h"

namespace brisk {

// A barostat gives a logarithmic strain for each of the six ways in which the box can change.

/// In the order xx, yy, zz, xy, xz, yz.
template <class Real>
using Components = std::array<Real, 6>;

template <class Real>
Components<Real> components_of(const Symmetric<Real>& t) {
    return {t.xx, t.yy, t.zz, t.xy, t.xz, t.yz};
}

/// Gives the first `tied` components their mean, so that they change together.
template <class Real>
Components<Real> tie(Components<Real> values, int tied) {
    Real sum = values[0];
    for (int k = 1; k < tied; ++k) {
        sum += values[k];
    }
    const Real mean = sum / static_cast<double>(tied);
    for (int k = 0; k < tied; ++k) {
        values[k] = mean;
    }
    return values;
}

/// One way in which the box can change.
template <class Real>
struct BoxMode {
    Real excess_pressure;  ///< Over the target.
    Real volume;
    Real thermal_energy;
    double compliance;  ///< The strain that is expected for a unit of pressure.
    double elapsed;     ///< The time since the last coupling, over the time constant.
};

/// Relaxes the pressure, and damps the volume's fluctuations too much for the isobaric ensemble.
template <class Real>
Real berendsen_strain(const BoxMode<Real>& mode) {
    return uniform<Real>(mode.compliance * mode.elapsed) * mode.excess_pressure;
}

/// Stochastic cell rescaling, by Bernetti and Bussi (2020). Velocities must get the inverse strain.
template <class Real>
Real stochastic_strain(const BoxMode<Real>& mode, const Real& normal) {
    const Real variance = uniform<Real>(2 * mode.compliance * mode.elapsed) * mode.thermal_energy / mode.volume;
    return berendsen_strain(mode) + sqrt(variance) * normal;
}

/// The mass of a Parrinello-Rahman piston whose period is the time constant, with that as the unit of time. `size` is
/// about the volume.
template <class Real>
Real piston_mass(double compliance, const Real& size) {
    return size * uniform<Real>(1 / (4 * square(std::numbers::pi) * compliance));
}

/// The force on that piston. Without the thermal energy it would sample the logarithm of the volume evenly.
template <class Real>
Real piston_force(const BoxMode<Real>& mode, bool changes_volume) {
    const Real force = mode.volume * mode.excess_pressure;
    return changes_volume ? force + mode.thermal_energy : force;
}

}  // namespace brisk
