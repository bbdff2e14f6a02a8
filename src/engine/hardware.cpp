#include "engine/hardware.h"

#include "backend/cpu/cpu_backend.h"
#include "backend/gpu/gpu_backend.h"

namespace brisk {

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

}  // namespace brisk
