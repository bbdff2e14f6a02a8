#pragma once

#include <string>

#include "plan/step_plan.h"

namespace brisk::gpu {

/// The text of kernels/summation.cl for a run: how threads add to shared values. Throws BackendLimit if the plan asks
/// for the same bits each time and a GPU cannot give them.
std::string summation_text(const System& system, const StepPlan& plan);

}  // namespace brisk::gpu
