#pragma once

#include <cstddef>
#include <vector>

#include "frontend/lammps/job.h"

namespace brisk {
struct System;
}

namespace brisk::lammps {

/// Stands for the torsion maps beside the four kinds of bonded terms.
constexpr std::size_t torsion_map_kind = 4;

/// Adds the bonded terms to a system that has its force field and no listed terms, but not those that it constrains.
/// Returns the kind whose energy each new list is part of. Throws Error if coefficients are missing.
std::vector<std::size_t> add_bonded_terms(const Job& job, System& system);

}  // namespace brisk::lammps
