#pragma once

#include "frontend/lammps/state/world.h"

namespace brisk::lammps {

/// Takes the types and coefficients of bond_coeff and its kin, or of a data file's line.
void take_bonded_coefficients(Words& words, BondedTerms& terms, int type_offset = 0);

}  // namespace brisk::lammps
