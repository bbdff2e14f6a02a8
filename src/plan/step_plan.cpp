#include "plan/step_plan.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"

namespace brisk {
namespace {

constexpr double most_periodic_images = 1e6;

/// A slip in a cut-off or a unit would otherwise keep any back end searching for days.
void check_image_count(const Box& box, double cutoff) {
    double images = 1;
    for (int axis = 0; axis < 3; ++axis) {
        images *= box.periodic[axis] ? 1 + 2 * cutoff / box.heights()[axis] : 1;
    }
    if (images > most_periodic_images) {
        throw Error(
            fmt::format("the cut-off, {:g}, gives an atom {:.2g} of its own images; the limit is {:g} periodic images",
                        cutoff, images, most_periodic_images));
    }
}

}  // namespace

StepPlan plan_step(const System& system, const State& state, const Protocol& protocol) {
    const double cutoff = system.force_field.cutoff();
    check_image_count(state.box, cutoff);

    StepPlan plan{.protocol = protocol};
    for (const VelocityVerlet& integrator : protocol.integrators) {
        plan.before_forces.push_back({integrator.atoms, Kick{protocol.time_step / 2}});
        plan.before_forces.push_back({integrator.atoms, Drift{protocol.time_step}});
        plan.after_forces.push_back({integrator.atoms, Kick{protocol.time_step / 2}});
    }
    // Past the cut-off an atom could jump through another. With no interactions only image counts set a bound.
    const Vec3d& lengths = state.box.lengths;
    plan.longest_move = cutoff > 0 ? 2 * cutoff : 1e6 * std::max({lengths.x, lengths.y, lengths.z});
    return plan;
}

}  // namespace brisk
