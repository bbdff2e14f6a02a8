#pragma once

#include "plan/step_plan.h"

// What a back end must be ready for, whether a plan has stages or a program.

namespace brisk {

bool moves_atoms(const StepPlan& plan);
bool changes_box(const StepPlan& plan);
/// Whether a rectangular box may come to be tilted.
bool may_tilt(const StepPlan& plan);
/// Whether ListedTerms that are rigid count at every step, because constraints may not take up all of their force.
bool needs_rigid_terms(const StepPlan& plan);

}  // namespace brisk
