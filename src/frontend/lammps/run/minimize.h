#pragma once

#include <string_view>

#include "engine/minimisation.h"
#include "frontend/lammps/job.h"

namespace brisk::lammps {

/// Writes the table of thermo lines and all other outputs, but no summary.
MinimisationReport run_minimiser(Job& job, const Minimisation& settings, std::string_view style);

/// Makes the report of a search that has gone on after a pause cover its earlier part too.
void carry_over(const MinimisationReport& earlier, MinimisationReport& later);

}  // namespace brisk::lammps
