#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "backend/gpu/traced/parameter_table.h"
#include "model/system.h"
#include "plan/precision.h"
#include "plan/step_plan.h"

// The kernel functions that carry a run's formulas. kernels/sums.cl has the types that they work on.

namespace brisk::gpu {

/// Collects the functions of the force kernels, and the numbers that they share.
struct ForceFunctions {
    Precision precision;
    std::vector<double> constants;
    ParameterTable pairs{"pair_table"};
    ParameterTable triplets{"triplet_table"};
    std::string text;

    /// Adds `void name(CONTEXT, parameters)`, with the statements that `body` traces.
    void add(std::string_view name, std::string_view parameters, const std::function<void(Trace&)>& body);
};

/// The layer's weight for a pair that is `bonds_apart`, a variable of the kernel. Zero bonds mark an ordinary pair.
Traced special_scale(const PairLayer& layer);

void trace_pairs(const System& system, ForceFunctions& functions);
void trace_embedding(const ForceField& force_field, ForceFunctions& functions);
void trace_three_body(const ForceField& force_field, ForceFunctions& functions);
/// Statements on the members of `atom->`, which are named as in BathedAtom.
void trace_atom_stages(Trace& trace, std::span<const Stage> stages);
std::string trace_stages(const StepPlan& plan, std::vector<double>& numbers);

}  // namespace brisk::gpu
