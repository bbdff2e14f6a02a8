#include "engine/replicas.h"

#include <algorithm>
#include <cstdlib>
#include <future>
#include <utility>
#include <vector>

#include "comm/communicator.h"
#include "engine/hardware.h"

namespace brisk {
namespace {

/// The ranks of a machine take its GPUs in turn.
int device_of_rank(const EngineOptions& options, const Communicator& ranks) {
    const BackendKind kind = options.backend == BackendKind::automatic ? best_hardware() : options.backend;
    const auto count = static_cast<int>(find_hardware(kind).devices.size());
    const bool is_gpu = kind == BackendKind::cuda || kind == BackendKind::opencl;
    return is_gpu && count > 0 ? (options.device + ranks.on_machine().rank) % count : options.device;
}

}  // namespace

int run_replicas(std::size_t count, EngineOptions options,
                 const std::function<int(std::size_t, const EngineOptions&)>& job) {
    // CUDA otherwise feeds all streams through eight queues, where replicas would wait for each other.
    setenv("CUDA_DEVICE_MAX_CONNECTIONS", "32", 0);
    std::size_t first = 0, stride = 1;
    if (const Communicator* ranks = std::exchange(options.ranks, nullptr)) {
        first = ranks->rank();
        stride = ranks->size();
        options.device = device_of_rank(options, *ranks);
    }
    options.threads = std::max(cpu_thread_count(options) / static_cast<int>((count + stride - 1) / stride), 1);
    std::vector<std::future<int>> replicas;
    for (std::size_t index = first; index < count; index += stride) {
        replicas.push_back(std::async(std::launch::async, job, index, options));
    }
    int status = 0;
    for (std::future<int>& replica : replicas) {
        status = std::max(status, replica.get());
    }
    return status;
}

}  // namespace brisk
