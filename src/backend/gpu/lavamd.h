#pragma once

#include "backend/gpu/gpu_backend.h"
#include "plan/lavamd_job.h"

namespace brisk::lavamd {

/// `device_index` counts in gpu_devices(api).
Outcome run_on_gpu(const Job& job, GpuApi api, int device_index);

}  // namespace brisk::lavamd
