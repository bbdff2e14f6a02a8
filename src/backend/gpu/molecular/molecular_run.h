#pragma once

#include <memory>

#include "backend/gpu/program_cache.h"
#include "backend/gpu/run.h"

namespace brisk::gpu {

/// A run of any plan with two-body forces, in any scheme. Throws BackendLimit.
std::unique_ptr<Run> make_molecular_run(Device& device, ProgramCache& programs, const System& system,
                                        const State& state, const StepPlan& plan, Precision precision);

}  // namespace brisk::gpu
