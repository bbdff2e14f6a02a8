#include "backend/gpu/gpu_backend.h"

namespace brisk {

std::vector<DeviceInfo> gpu_devices(GpuApi /*api*/) { throw Error("this build has no GPU kernels"); }

std::unique_ptr<Backend> make_gpu_backend(GpuApi /*api*/, int /*device*/) {
    throw Error("this build has no GPU kernels");
}

}  // namespace brisk
