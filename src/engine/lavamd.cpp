#include "engine/lavamd.h"

#include "backend/cpu/lavamd.h"
#include "backend/gpu/lavamd.h"
#include "backend/reference/lavamd.h"
#include "engine/hardware.h"

namespace brisk::lavamd {

Outcome run(const Job& job, const EngineOptions& options) {
    const BackendKind kind = options.backend == BackendKind::automatic ? best_hardware() : options.backend;
    require_device(kind, options.device);
    if (kind == BackendKind::reference) {
        return run_plain_loop(job);
    }
    if (kind == BackendKind::cpu) {
        return run_on_cpu(job, cpu_thread_count(options), options.device);
    }
    return run_on_gpu(job, kind == BackendKind::cuda ? GpuApi::cuda : GpuApi::opencl, options.device);
}

}  // namespace brisk::lavamd
