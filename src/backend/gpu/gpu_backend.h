#pragma once

#include <memory>
#include <string>
#include <vector>

#include "plan/backend.h"

namespace brisk {

enum class GpuApi { cuda, opencl };

struct DeviceInfo {
    std::string name;
    bool is_gpu = true;  ///< OpenCL also offers processors, where the cpu back end is faster.
};

/// The usable devices, GPUs first. Throws Error with the reason if there is none.
std::vector<DeviceInfo> gpu_devices(GpuApi api);

/// `device` counts in gpu_devices(api).
std::unique_ptr<Backend> make_gpu_backend(GpuApi api, int device);

}  // namespace brisk
