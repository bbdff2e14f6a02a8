#pragma once

#include <array>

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

/// Only a start far from equilibrium reaches the limit. A longer stride would tear the system apart.
template <class Real>
Real limited_strain(const Real& strain) {
    return min(max(strain, Real(-0.05)), Real(0.05));
}

/// Relaxes the pressure, and damps the volume's fluctuations too much for the isobaric ensemble.
template <class Real>
Real berendsen_strain(const BoxMode<Real>& mode) {
    return limited_strain(uniform<Real>(mode.compliance * mode.elapsed) * mode.excess_pressure);
}

/// Stochastic cell rescaling, by Bernetti and Bussi (2020). Velocities must get the inverse strain.
template <class Real>
Real stochastic_strain(const BoxMode<Real>& mode, const Real& normal) {
    const Real variance = uniform<Real>(2 * mode.compliance * mode.elapsed) * mode.thermal_energy / mode.volume;
    return berendsen_strain(mode) + sqrt(variance) * normal;
}

}  // namespace brisk
