#pragma once

#include <string>

#include "engine/simulation.h"
#include "frontend/gromacs/translate/model.h"

namespace brisk::gromacs {

/// The settings that matter to this run, as an .mdp file would give them, and the size of the system.
std::string describe_settings(const RunInput& input, const Model& model);

double nanoseconds_per_day(const Protocol& protocol, double steps_per_second);
std::string time_accounting(const RunReport& report);
/// Empty if no step was timed.
std::string performance(const RunReport& report, const Model& model);

}  // namespace brisk::gromacs
