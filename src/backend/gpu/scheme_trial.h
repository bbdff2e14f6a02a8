#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "backend/gpu/device.h"
#include "backend/gpu/run.h"

namespace brisk::gpu {

/// Whether a plan goes to DeviceRun, whose step is one kernel, and not to the general pipeline.
bool is_fused(const StepPlan& plan);

using RunMaker = std::function<std::unique_ptr<Run>(const StepPlan&)>;

/// The scheme that takes some steps of this run fastest, or nothing if the plan names one or the run is too short to
/// repay the trial. The result is kept with the compiled kernels, for runs of about the same size and density.
std::optional<PairScheme> try_schemes(const Device& device, const System& system, const State& state,
                                      const StepPlan& plan, Precision precision, const RunMaker& make_run);

}  // namespace brisk::gpu
