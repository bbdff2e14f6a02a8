#pragma once

#include "base/words.h"
#include "frontend/lammps/state/domain.h"

namespace brisk::lammps {

/// Takes the letters for all three axes.
void take_boundary(Words& words, Domain& domain);

}  // namespace brisk::lammps
