#pragma once

#include "physics/constraint/correction.h"

namespace brisk {

// Constraints that form no cluster are corrected one at a time, sweep after sweep, until every error in a sweep is
// within the tolerance. Arms run from the first atom to the second. Add up each atom's shifts apart from its position,
// or rounding will keep the errors above the tolerance.

constexpr int most_network_sweeps = 5000;

constexpr double network_tolerance(bool in_single_precision) { return in_single_precision ? 1e-6 : 1e-12; }

template <class Real>
struct BondCorrection {
    Real push;   ///< The second atom gets the impulse push * arm, and the first the opposite.
    Real error;  ///< Before the correction, relative to the length. Never negative, but it may be NaN.
};

/// SHAKE. `arm` is that at the last forces, and `weight` the reduced mass times a factor of over-relaxation.
template <class Real>
BondCorrection<Real> shake_bond(const Vec3<Real>& arm, const Vec3<Real>& moved, const Real& squared_bond_length,
                                const Real& weight) {
    // The floor keeps a bond that has turned far from being flung away.
    const Real overlap = max(dot(arm, moved), 0.25 * squared_bond_length);
    const Real shortfall = 0.5 * (squared_bond_length - squared_length(moved)) / overlap;
    return {weight * shortfall, abs(shortfall)};
}

/// RATTLE. The error is what the length would gain in `time`.
template <class Real>
BondCorrection<Real> rattle_bond(const Vec3<Real>& arm, const Vec3<Real>& relative_velocity, const Real& weight,
                                 const Real& time) {
    const Real stretching = dot(arm, relative_velocity) / squared_length(arm);
    return {-(weight * stretching), abs(stretching) * time};
}

/// The sum of position times impulse, from the sum of a bond's pushes.
template <class Real>
Symmetric<Real> bond_virial(const Vec3<Real>& arm, const Real& push, const Real& squared_bond_length) {
    return outer(arm, (push * nominal_lever(arm, squared_bond_length)) * arm);
}

}  // namespace brisk
