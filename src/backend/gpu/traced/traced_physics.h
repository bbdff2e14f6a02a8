#pragma once

#include <optional>
#include <string>
#include <vector>

#include "backend/gpu/traced/program_code.h"
#include "model/system.h"
#include "plan/precision.h"
#include "plan/step_plan.h"

namespace brisk::gpu {

/// A run's formulas as kernel functions, and the numbers that those read. The text depends on which formulas there are
/// and on which parameters are equal, but on no value.
struct TracedPhysics {
    std::string text;
    std::vector<double> constants;  ///< At least constant_count.
    std::vector<double> pair_table;
    std::vector<double> triplet_table;
    std::vector<double> stage_numbers;
    std::optional<ProgramCode> program;  ///< Its text is not part of the above.
};

/// The physics adds its constants to `first_constants`.
TracedPhysics trace_physics(const System& system, const StepPlan& plan, Precision precision,
                            std::vector<double> first_constants);

}  // namespace brisk::gpu
