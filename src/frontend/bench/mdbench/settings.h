#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/vec3.h"
#include "engine/options.h"

namespace brisk::bench {

/// What MD-Bench's flags and parameter files say. What is optional has a default that depends on the force field.
struct MdBenchSettings {
    bool is_eam = false;
    std::string input_file, eam_file, vtk_file, xtc_file;
    double epsilon = 1, sigma = 1;
    std::optional<double> density, time_step, cutoff, temperature, mass;
    Vec3i cells{32, 32, 32};
    std::array<bool, 3> periodic{true, true, true};
    std::int64_t steps = 200;
    std::int64_t steps_per_line = 100;
    std::int64_t steps_per_frame = 20;
    std::optional<double> gigahertz;
    EngineOptions engine;
};

/// Takes MD-Bench's flags, reading parameter files as it meets them, and returns the other arguments.
std::vector<std::string> take_mdbench_flags(std::vector<std::string> arguments, MdBenchSettings& settings);

}  // namespace brisk::bench
