#pragma once

#include <array>
#include <vector>

#include "plan/mobility.h"

namespace brisk {

/// The coefficients of 1, d and d^2/2 in a pair force at the depth d inside its cut-off, times that cut-off.
using ForceOnset = std::array<double, 3>;

/// Sums over all ordered pairs of atoms of two kinds, over the squared number of all atoms.
struct CutoffForces {
    ForceOnset van_der_waals{};  ///< Of magnitudes.
    ForceOnset coulomb{};
    ForceOnset coulomb_magnitudes{};
};

/// Those of kinds a and b are at a * kind count + b.
std::vector<CutoffForces> sum_cutoff_forces(const System& system, const MobilityKinds& mobilities);

}  // namespace brisk
