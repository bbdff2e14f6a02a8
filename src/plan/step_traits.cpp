#include "plan/step_traits.h"

#include <algorithm>

#include "plan/program/program_plan.h"

namespace brisk {

bool moves_atoms(const StepPlan& plan) {
    return plan.program ? !plan.program->before_forces.empty() : !plan.before_forces.empty();
}

bool changes_box(const StepPlan& plan) {
    return plan.program ? plan.program->changes_box : plan.protocol.barostat.kind != Barostat::Kind::none;
}

bool may_tilt(const StepPlan& plan) {
    if (!plan.program) {
        const Tensor& yielding = plan.protocol.barostat.compressibility;
        return changes_box(plan) && (yielding.xy != 0 || yielding.xz != 0 || yielding.yz != 0);
    }
    const auto is_tilt = [](const Tape::Result& result) {
        return result.target.kind == Variable::Kind::edge && result.target.index >= 3;
    };
    return std::ranges::any_of(plan.program->before_forces, [&](const PlannedStep& step) {
        const auto* pass = std::get_if<PlannedPass>(&step);
        return pass != nullptr && std::ranges::any_of(pass->whole.assignments, is_tilt);
    });
}

bool needs_rigid_terms(const StepPlan& plan) {
    const auto& frozen = plan.protocol.frozen;
    return plan.program != nullptr || frozen[0] != frozen[1] || frozen[0] != frozen[2];
}

}  // namespace brisk
