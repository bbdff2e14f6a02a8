#pragma once

#include <cstdint>
#include <vector>

#include "base/box.h"

namespace brisk {

/// What a run changes. Vectors have one entry an atom, in the System's order.
struct State {
    std::int64_t step = 0;
    Box box;
    std::vector<Vec3d> positions;
    std::vector<Vec3i> images;
    std::vector<Vec3d> velocities;
    /// What thermostat and barostat remember, in the order that the plan gives. Empty stands for a fresh start.
    std::vector<double> coupling;
    /// What a StepProgram keeps, column after column; its global variables are `coupling`. All are of full size.
    std::vector<double> atom_columns, body_columns;

    bool operator==(const State&) const = default;
};

}  // namespace brisk
