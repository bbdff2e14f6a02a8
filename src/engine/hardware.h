#pragma once

#include <string>
#include <vector>

#include "engine/options.h"

namespace brisk {

/// What one back end finds on this machine.
struct Hardware {
    BackendKind backend;
    std::vector<std::string> devices;  ///< In the order that EngineOptions::device counts them.
    std::string why_none;
};

Hardware find_hardware(BackendKind backend);

}  // namespace brisk
