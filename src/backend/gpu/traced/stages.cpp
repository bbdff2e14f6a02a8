#include <fmt/core.h>

#include "backend/gpu/traced/functions.h"

namespace brisk::gpu {
namespace {

std::string stage_function(const char* name, std::span<const Stage> stages, std::vector<double>& numbers) {
    Trace trace("double", "STAGE_NUMBER", numbers);
    const auto vector = [](std::string_view member) {
        const auto component = [&](int axis) { return Traced::input(fmt::format("atom->{}[{}]", member, axis)); };
        return Vec3<Traced>{component(0), component(1), component(2)};
    };
    const MovingAtom<Traced> before{vector("position"), vector("velocity"), vector("force"),
                                    Traced::input("atom->inverse_mass")};
    for (const Stage& stage : stages) {
        trace.write(fmt::format("if (atom->groups & {}u) {{", stage.atoms));
        MovingAtom<Traced> after = before;
        apply_stage(stage, after);
        for (const auto member :
             {&MovingAtom<Traced>::position, &MovingAtom<Traced>::velocity, &MovingAtom<Traced>::force}) {
            for (int axis = 0; axis < 3; ++axis) {
                trace.write(fmt::format("{} = {};", (before.*member)[axis].text(), (after.*member)[axis].text()));
            }
        }
        trace.write("}");
    }
    return fmt::format("FUNCTION void {}(CONTEXT, MovingAtom* atom) {{\n{}}}\n", name, trace.statements());
}

}  // namespace

std::string trace_stages(const StepPlan& plan, std::vector<double>& numbers) {
    const std::string before = stage_function("before_forces", plan.before_forces, numbers);
    return before + stage_function("after_forces", plan.after_forces, numbers);
}

}  // namespace brisk::gpu
