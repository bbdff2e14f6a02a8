#pragma once

#include <memory>

#include "frontend/lammps/fix/fix.h"
#include "frontend/lammps/output/output.h"

namespace brisk::lammps {

/// Pauses a run to pick a less skewed cell of the same lattice, whenever a tilt passes `limit` times the edge that it
/// leans along. Null if the box has no tilts.
std::unique_ptr<Output> make_flip_output(Job& job, double limit);

}  // namespace brisk::lammps
