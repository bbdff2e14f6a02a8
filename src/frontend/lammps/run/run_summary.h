#pragma once

#include <cstdint>
#include <string>

#include "engine/simulation.h"
#include "frontend/lammps/state/world.h"

namespace brisk::lammps {

/// Adds the times and counts of a run's next part.
void accumulate(RunReport& total, const RunReport& part);

/// The most memory that the process has held so far.
std::string memory_line();
std::string loop_time_line(const World& world, std::int64_t steps, const RunReport& report);
/// The Performance line and where the time went.
std::string performance_summary(const World& world, std::int64_t steps, const RunReport& report);
/// As hours:minutes:seconds.
std::string duration_text(double seconds);
std::string progress_line(std::int64_t steps_done, std::int64_t steps, double seconds);

}  // namespace brisk::lammps
