#pragma once

#include "backend/gpu/molecular/module.h"
#include "plan/constraint_plan.h"
#include "plan/step_plan.h"

namespace brisk::gpu::molecular {

/// The stages of a step, constraints included.
class Updater {
public:
    Updater(Commons& commons, const StepPlan& plan, const ConstraintPlan& constraints);

    /// `parts` is a sum of Part.
    void append(Launches& launches, unsigned parts) const;

private:
    void add_stages(const StepPlan& plan);
    void add_units(const ConstraintPlan& constraints);
    void add_networks(const ConstraintNetworks& networks, double time_step);

    const Commons& commons_;
    Module module_;
    std::size_t unit_threads_ = 0;
    std::size_t bundle_count_ = 0;
};

}  // namespace brisk::gpu::molecular
