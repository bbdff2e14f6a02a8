#include "backend/gpu/gpu_backend.h"

#include <fmt/core.h>

#include <optional>

#include "backend/gpu/cuda/cuda_device.h"
#include "backend/gpu/device_run.h"
#include "backend/gpu/opencl/opencl_device.h"
#include "base/stopwatch.h"

namespace brisk {
namespace {

/// Keeps the device, its memory and its programs from one run to the next.
class GpuBackend final : public Backend {
public:
    explicit GpuBackend(std::unique_ptr<gpu::Device> device)
        : workspace_(std::move(device)), programs_(workspace_.device()) {}

    std::string description() const override {
        return fmt::format("{}, per-atom lists{}", workspace_.device().name(),
                           run_ && run_->lanes() > 1 ? fmt::format(" with {} threads an atom", run_->lanes()) : "");
    }

    void load(const System& system, const State& state, const StepPlan& plan, Precision precision) override {
        run_.emplace(workspace_, programs_, system, state, plan, precision);
        seconds_advancing_ = 0;
    }

    void evaluate(Fields wanted) override { run_->evaluate(wanted); }

    void advance(std::int64_t steps, Fields wanted) override {
        const Stopwatch clock;
        run_->advance(steps, wanted);
        seconds_advancing_ += clock.seconds();
    }

    Frame snapshot(Fields wanted) override { return run_->snapshot(wanted); }
    std::vector<ListedPair> listed_pairs() override { return run_->listed_pairs(); }

    BackendStatistics statistics() const override {
        BackendStatistics statistics = run_->statistics();
        if (statistics.stages.empty()) {  // The device has no clock.
            statistics.stages = {{"Steps", seconds_advancing_}};
        }
        return statistics;
    }

private:
    gpu::Workspace workspace_;
    gpu::ProgramCache programs_;
    std::optional<gpu::DeviceRun> run_;
    double seconds_advancing_ = 0;
};

}  // namespace

std::vector<DeviceInfo> gpu_devices(GpuApi api) {
    return api == GpuApi::cuda ? gpu::cuda_devices() : gpu::opencl_devices();
}

std::unique_ptr<Backend> make_gpu_backend(GpuApi api, int device) {
    return std::make_unique<GpuBackend>(api == GpuApi::cuda ? gpu::open_cuda_device(device)
                                                            : gpu::open_opencl_device(device));
}

}  // namespace brisk
