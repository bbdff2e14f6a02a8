#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/options.h"

namespace brisk::bench {

struct LavaOptions {
    int boxes_per_edge = 1;
    std::uint32_t seed = 1;
    int repeats = 3;
    std::string result_file;  ///< Empty for none.
    EngineOptions engine;
};

/// Takes -boxes1d and -cores, and returns the other arguments.
std::vector<std::string> take_lavamd_flags(std::vector<std::string> arguments, LavaOptions& options);

void run_lavamd(const LavaOptions& options);

}  // namespace brisk::bench
