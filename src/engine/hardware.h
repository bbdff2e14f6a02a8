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

/// CUDA, else OpenCL if it has a GPU, else the CPU.
BackendKind best_hardware();

int cpu_thread_count(const EngineOptions& options);

/// Throws Error with the reason unless the back end has this device.
void require_device(BackendKind backend, int device);

}  // namespace brisk
