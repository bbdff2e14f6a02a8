#pragma once

#include "model/step_program.h"

namespace brisk {

/// If a step starts with a pass that runs once, does that work in the last such pass of the step before, where it can.
/// The global variables below `lasting_globals` show the same values in frames as before.
void join_across_steps(StepProgram& program, std::size_t lasting_globals);

/// Adds an empty pass wherever a sum would be read before a pass of its target's scope has run.
void settle_sums(StepProgram& program);

}  // namespace brisk
