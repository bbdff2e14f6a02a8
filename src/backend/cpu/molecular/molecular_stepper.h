#pragma once

#include "backend/cpu/stepper.h"

namespace brisk::cpu {

/// For a plan that `is_molecular`.
template <class Real>
std::unique_ptr<Stepper> make_molecular_stepper(const Kernels<Real>& kernels, int domain_count, const System& system,
                                                const State& state, const StepPlan& plan, const Rank* rank);

}  // namespace brisk::cpu
