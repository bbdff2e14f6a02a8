#pragma once

#include "model/constant_terms.h"

namespace brisk {

/// What to ask a back end for, so that its frame can be completed.
Fields with_prerequisites(Fields fields, const System& system);

struct StepProgram;

/// Adds the constant terms and those of the program, if there is one, to a back end's frame, and moves the listed
/// energies that belong to pairs over to those.
void complete_frame(Frame& frame, Fields fields, const System& system, const ConstantTerms& constant_terms,
                    const StepProgram* program);

bool has_finite_totals(const Frame& frame);

/// Throws Error if it has not.
void require_finite_totals(const Frame& frame);

}  // namespace brisk
