#pragma once

#include <algorithm>
#include <string_view>

#include "frontend/lammps/state/units.h"

namespace brisk::lammps {

/// The proton's charge and an angstrom in a unit style.
struct AtomicScale {
    std::string_view units;
    double charge, angstrom;
};

inline AtomicScale atomic_scale(const Units& units) {
    static constexpr AtomicScale scales[] = {{"si", 1.6021765e-19, 1e-10},
                                             {"cgs", 4.8032044e-10, 1e-8},
                                             {"electron", 1, 1.88972612},
                                             {"micro", 1.6021765e-7, 1e-4},
                                             {"nano", 1, 0.1}};
    const auto* found = std::ranges::find(scales, units.name, &AtomicScale::units);
    return found == std::end(scales) ? AtomicScale{units.name, 1, 1} : *found;
}

}  // namespace brisk::lammps
