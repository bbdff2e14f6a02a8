#include "engine/hardware.h"

#include <fmt/core.h>

#include "backend/cpu/cpu_backend.h"
#include "backend/gpu/gpu_backend.h"

namespace brisk {
namespace {

bool has_gpu(GpuApi api) {
    try {
        return gpu_devices(api).front().is_gpu;
    } catch (const Error&) {
        return false;
    }
}

}  // namespace

Hardware find_hardware(BackendKind backend) {
    Hardware found{.backend = backend};
    if (backend == BackendKind::cpu) {
        found.devices = cpu_instruction_sets();
    } else if (backend == BackendKind::reference) {
        found.devices = {"one thread, double precision"};
    } else if (backend != BackendKind::automatic) {
        try {
            for (const DeviceInfo& device : gpu_devices(backend == BackendKind::cuda ? GpuApi::cuda : GpuApi::opencl)) {
                found.devices.push_back(device.name);
            }
        } catch (const Error& problem) {
            found.why_none = problem.what();
        }
    }
    return found;
}

BackendKind best_hardware() {
    if (has_gpu(GpuApi::cuda)) {
        return BackendKind::cuda;
    }
    return has_gpu(GpuApi::opencl) ? BackendKind::opencl : BackendKind::cpu;
}

int cpu_thread_count(const EngineOptions& options) {
    return options.threads > 0 ? options.threads : default_thread_count();
}

void require_device(BackendKind backend, int device) {
    const Hardware hardware = find_hardware(backend);
    if (hardware.devices.empty()) {
        throw Error(hardware.why_none);
    }
    if (device < 0 || device >= std::ssize(hardware.devices)) {
        throw Error(fmt::format("there is no device {}; this back end has devices 0 to {}", device,
                                hardware.devices.size() - 1));
    }
}

}  // namespace brisk
