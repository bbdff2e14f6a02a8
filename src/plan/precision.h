#pragma once

namespace brisk {

enum class Precision {
    mixed,  ///< Forces in single precision on relative coordinates; state and sums over atoms in double.
    full,   ///< Double precision throughout.
};

/// The bound that r^2 must stay under. It lies a few rounding errors below cutoff^2, so that a lattice shell right at
/// the cut-off is left out as a whole on every back end, as it is in exact arithmetic.
constexpr double squared_cutoff(double cutoff, Precision precision) {
    return cutoff * cutoff * (1 - (precision == Precision::mixed ? 1e-6 : 1e-12));
}

}  // namespace brisk
