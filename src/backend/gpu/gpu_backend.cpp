#include "backend/gpu/gpu_backend.h"

#include "backend/gpu/cuda/cuda_device.h"
#include "backend/gpu/device_run.h"
#include "backend/gpu/molecular/molecular_run.h"
#include "backend/gpu/opencl/opencl_device.h"
#include "backend/gpu/scheme_trial.h"
#include "base/stopwatch.h"

namespace brisk {
namespace {

/// Keeps the device, its memory and its programs from one run to the next.
class GpuBackend final : public Backend {
public:
    explicit GpuBackend(std::unique_ptr<gpu::Device> device)
        : device_(std::move(device)), workspace_(*device_), programs_(*device_) {}

    std::string description() const override {
        return device_->name() + (run_ ? ", " + run_->method() : "") + (won_trial_ ? " (the fastest in a trial)" : "");
    }

    void load(const System& system, const State& state, const StepPlan& plan, Precision precision) override {
        run_.reset();
        const auto make_run = [&](const StepPlan& its_plan) -> std::unique_ptr<gpu::Run> {
            if (gpu::is_fused(its_plan)) {
                return std::make_unique<gpu::DeviceRun>(workspace_, programs_, system, state, its_plan, precision);
            }
            return gpu::make_molecular_run(*device_, programs_, system, state, its_plan, precision);
        };
        const std::optional<PairScheme> winner = gpu::try_schemes(*device_, system, state, plan, precision, make_run);
        won_trial_ = winner.has_value();
        StepPlan chosen = plan;
        chosen.scheme = winner.value_or(plan.scheme);
        run_ = make_run(chosen);
        seconds_advancing_ = 0;
    }

    bool try_reload(const State& state) override { return run_ && run_->try_reload(state); }

    void evaluate(Fields wanted) override { run_->evaluate(wanted); }

    void advance(std::int64_t steps, Fields wanted) override {
        const Stopwatch clock;
        run_->advance(steps, wanted);
        seconds_advancing_ += clock.seconds();
    }

    Frame snapshot(Fields wanted) override { return run_->snapshot(wanted); }
    std::vector<ListedPair> listed_pairs() override { return run_->listed_pairs(); }
    PairWork pair_work() override { return run_->pair_work(); }

    BackendStatistics statistics() const override {
        BackendStatistics statistics = run_->statistics();
        if (statistics.stages.empty()) {  // The device has no clock.
            statistics.stages = {{"Steps", seconds_advancing_}};
        }
        return statistics;
    }

private:
    std::unique_ptr<gpu::Device> device_;
    gpu::Workspace workspace_;
    gpu::ProgramCache programs_;
    std::unique_ptr<gpu::Run> run_;
    bool won_trial_ = false;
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
