#include "frontend/lammps/fix/fix.h"

#include <fmt/core.h>

#include "frontend/lammps/compute/tensor_components.h"
#include "frontend/lammps/output/output.h"

namespace brisk::lammps {

std::unique_ptr<Output> Fix::make_output(Job& /*job*/) { return nullptr; }

void Fix::add_atom_virials(const Snapshot& now, std::span<Tensor> virials) const {
    for (std::size_t index = 0; index < atom_virials.size(); ++index) {
        const std::span<const double> values = atom_virials[index].in(now);
        for (std::size_t atom = 0; atom < virials.size(); ++atom) {
            virials[atom].*tensor_components[index % tensor_components.size()] += values[atom];
        }
    }
}

double Fixes::removed_dof(const World& world, Groups of) const {
    double removed = 0;
    for (const std::shared_ptr<Fix>& fix : *this) {
        removed += fix->removed_dof(world, of);
    }
    return removed;
}

ComputeOutputs compile_fix(const Scope& scope, std::string_view id) {
    const Fix& fix = *scope.job.fixes.at(id);
    const std::string reference = "f_" + std::string(id);
    ComputeOutputs outputs = fix.outputs(scope.inside(reference, Shape::scalar));
    if (outputs.is_empty()) {
        throw Error(fmt::format("{}: this fix {} has no output value", reference, fix.style));
    }
    return outputs;
}

}  // namespace brisk::lammps
