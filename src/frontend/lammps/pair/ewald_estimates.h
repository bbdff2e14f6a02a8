#pragma once

#include "frontend/lammps/pair/long_range.h"

namespace brisk::lammps {

/// Follows the error estimates by which LAMMPS sizes its sums, since these fix the accuracy that a script gets.
EwaldSettings estimate_ewald(const KspaceRequest& request, const World& world, double cutoff);

}  // namespace brisk::lammps
