#include <fmt/core.h>

#include "backend/gpu/traced/functions.h"

namespace brisk::gpu {
void trace_atom_stages(Trace& trace, std::span<const Stage> stages) {
    const auto scalar = [](std::string_view member) { return Traced::input(fmt::format("atom->{}", member)); };
    const auto vector = [&](std::string_view member) {
        const auto component = [&](int axis) { return scalar(fmt::format("{}[{}]", member, axis)); };
        return Vec3<Traced>{component(0), component(1), component(2)};
    };
    const BathedAtom<Traced> before{{vector("position"), vector("velocity"), vector("force"), scalar("inverse_mass")},
                                    vector("start"),
                                    vector("noise"),
                                    scalar("damping"),
                                    scalar("thermal_energy")};
    for (const Stage& stage : stages) {
        trace.write(stage.atoms == all_atoms ? "{" : fmt::format("if (atom->groups & {}u) {{", stage.atoms));
        BathedAtom<Traced> after = before;
        apply_stage(stage, after);
        for (const auto member :
             {&MovingAtom<Traced>::position, &MovingAtom<Traced>::velocity, &MovingAtom<Traced>::force}) {
            for (int axis = 0; axis < 3; ++axis) {
                trace.write(fmt::format("{} = {};", (before.*member)[axis].text(), (after.*member)[axis].text()));
            }
        }
        trace.write("}");
    }
}

namespace {

std::string stage_function(const char* name, std::span<const Stage> stages, std::vector<double>& numbers) {
    Trace trace("double", "STAGE_NUMBER", numbers);
    trace_atom_stages(trace, stages);
    return fmt::format("FUNCTION void {}(CONTEXT, Mover* atom) {{\n{}}}\n", name, trace.statements());
}

}  // namespace

std::string trace_stages(const StepPlan& plan, std::vector<double>& numbers) {
    const std::string before = stage_function("before_forces", plan.before_forces, numbers);
    return before + stage_function("after_forces", plan.after_forces, numbers);
}

}  // namespace brisk::gpu
