#pragma once

#include "backend/gpu/device.h"
#include "backend/gpu/gpu_backend.h"

namespace brisk::gpu {

std::vector<DeviceInfo> cuda_devices();
std::unique_ptr<Device> open_cuda_device(int index);

}  // namespace brisk::gpu
