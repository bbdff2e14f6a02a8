#pragma once

#include <cstdint>
#include <vector>

#include "model/system.h"

namespace brisk {

/// Moves a group at constant energy.
struct VelocityVerlet {
    GroupMask atoms = all_atoms;
};

/// What to do with a system. Atoms that no integrator names stay where they are.
struct Protocol {
    std::int64_t steps = 0;
    double time_step = 0;
    std::vector<VelocityVerlet> integrators;
};

}  // namespace brisk
