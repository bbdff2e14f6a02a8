#pragma once

#include "backend/gpu/device.h"
#include "backend/gpu/gpu_backend.h"

namespace brisk::gpu {

/// The devices of all platforms that have double precision, GPUs first.
std::vector<DeviceInfo> opencl_devices();
std::unique_ptr<Device> open_opencl_device(int index);

}  // namespace brisk::gpu
