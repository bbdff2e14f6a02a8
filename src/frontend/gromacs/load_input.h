#pragma once

#include <optional>
#include <string>

#include "frontend/gromacs/input/run_input.h"
#include "frontend/gromacs/options.h"

namespace brisk::gromacs {

/// The last frame with positions, and with velocities if any has them, or the first such from `time` on.
Configuration starting_frame(const std::string& path, std::optional<double> time);

/// Adds to `problems` all that is wrong or unsupported. Gives nothing if there is an error.
std::optional<RunInput> load_input(const InputFiles& files, Problems& problems);

/// Each problem on its own lines, the gravest last.
std::string describe(const Problems& problems);

/// Such as "2 errors and 1 unsupported option"; empty if there are none of these.
std::string count_obstacles(const Problems& problems);

}  // namespace brisk::gromacs
