#include "plan/step_plan.h"

#include <algorithm>

namespace brisk {

StepPlan plan_step(const System& system, const State& state, const Protocol& protocol) {
    StepPlan plan;
    for (const VelocityVerlet& integrator : protocol.integrators) {
        plan.before_forces.push_back({integrator.atoms, Kick{protocol.time_step / 2}});
        plan.before_forces.push_back({integrator.atoms, Drift{protocol.time_step}});
        plan.after_forces.push_back({integrator.atoms, Kick{protocol.time_step / 2}});
    }
    // Past the cut-off an atom could jump through another. With no interactions only image counts set a bound.
    const double cutoff = system.force_field.cutoff();
    const Vec3d& lengths = state.box.lengths;
    plan.longest_move = cutoff > 0 ? 2 * cutoff : 1e6 * std::max({lengths.x, lengths.y, lengths.z});
    return plan;
}

}  // namespace brisk
