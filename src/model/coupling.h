#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/tensor.h"

namespace brisk {

// Each of these acts at the steps that are multiples of its interval.

/// Atoms that share a temperature.
struct Bath {
    struct Target {
        double time, thermal_energy;

        bool operator==(const Target&) const = default;
    };

    double degrees_of_freedom = 0;
    double time_constant = 0;     ///< Not coupled unless it is positive.
    std::vector<Target> targets;  ///< Joined by straight lines, and constant past the last. Times rise.
    bool repeats = false;         ///< The targets start over at the time of the last.

    bool operator==(const Bath&) const = default;
};

struct Thermostat {
    enum class Kind { none, berendsen, stochastic_rescaling, nose_hoover, langevin };

    Kind kind = Kind::none;
    std::int64_t interval = 1;  ///< Langevin friction acts at every step.
    int chain_length = 1;
    std::vector<Bath> baths;                 ///< With Kind::none their kinetic energies are still reported.
    std::vector<std::uint8_t> bath_of_atom;  ///< Empty if all are in the first.

    bool operator==(const Thermostat&) const = default;
};

struct Barostat {
    enum class Kind { none, berendsen, stochastic_rescaling, parrinello_rahman };
    enum class Shape { isotropic, semi_isotropic, anisotropic, surface_tension };

    Kind kind = Kind::none;
    Shape shape = Shape::isotropic;
    std::int64_t interval = 1;
    double time_constant = 0;
    Tensor pressure;  ///< With Shape::surface_tension, xx and yy hold the tension times the number of surfaces.
    Tensor compressibility;

    bool operator==(const Barostat&) const = default;
};

/// Stops the drift of groups of atoms.
struct MomentumRemoval {
    std::int64_t interval = 1;
    int group_count = 0;
    std::vector<std::uint8_t> group_of_atom;  ///< Empty if all are in the first; `group_count` for none.
    std::array<bool, 3> axes{true, true, true};

    bool operator==(const MomentumRemoval&) const = default;
};

}  // namespace brisk
