#include "backend/gpu/traced/traced_physics.h"

#include <fmt/core.h>

#include "backend/gpu/kernels/layout.h"
#include "backend/gpu/traced/functions.h"

namespace brisk::gpu {

void ForceFunctions::add(std::string_view name, std::string_view parameters, const std::function<void(Trace&)>& body) {
    Trace trace(precision == Precision::mixed ? "float" : "double", "CONSTANT", constants);
    body(trace);
    text += fmt::format("FUNCTION void {}(CONTEXT, {}) {{\n{}}}\n", name, parameters, trace.statements());
}

TracedPhysics trace_physics(const System& system, const StepPlan& plan, Precision precision,
                            std::vector<double> first_constants) {
    ForceFunctions functions{.precision = precision, .constants = std::move(first_constants)};
    trace_pairs(system, functions);
    trace_embedding(system.force_field, functions);
    trace_three_body(system.force_field, functions);

    TracedPhysics physics{.constants = std::move(functions.constants),
                          .pair_table = functions.pairs.rows(),
                          .triplet_table = functions.triplets.rows()};
    physics.text = functions.pairs.definitions() + functions.triplets.definitions() + functions.text +
                   trace_stages(plan, physics.stage_numbers);
    if (plan.program) {
        physics.program.emplace(*plan.protocol.program, *plan.program, [&](const auto& body) {
            Trace trace("double", "STAGE_NUMBER", physics.stage_numbers);
            body(trace);
            return trace.statements();
        });
    }
    physics.constants.resize(std::max<std::size_t>(physics.constants.size(), constant_count));
    return physics;
}

}  // namespace brisk::gpu
