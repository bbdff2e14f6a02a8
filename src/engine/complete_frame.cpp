#include "engine/complete_frame.h"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "base/error.h"
#include "model/step_program.h"
#include "plan/long_range/mesh_growth.h"
#include "plan/long_range/mesh_sum.h"

namespace brisk {
namespace {

void move_listed_pair_energies(Totals& totals, const System& system) {
    for (std::size_t index = 0; index < totals.listed.size(); ++index) {
        const std::optional<std::size_t> group_pair = system.listed_terms[index].group_pair;
        if (!group_pair) {
            continue;
        }
        const SplitEnergy energy = std::exchange(totals.listed[index], {});
        totals.van_der_waals += energy.other;
        totals.coulomb += energy.coulomb;
        if (!totals.group_pairs.empty()) {
            totals.group_pairs[*group_pair].other += energy.other;
            totals.group_pairs[*group_pair].coulomb += energy.coulomb;
        }
    }
}

void add_program_terms(Totals& totals, const StepProgram& program, const std::vector<double>& globals) {
    for (const std::uint32_t index : program.energies) {
        totals.external_energy += globals[index];
    }
    for (const std::uint32_t first : program.virials) {
        const double* part = &globals[first];
        totals.virial += {part[0], part[1], part[2], part[3], part[4], part[5]};
    }
}

}  // namespace

Fields with_prerequisites(Fields fields, const System& system) {
    fields.positions |= (fields.atom_energies || fields.atom_virials) && !system.meshes.empty();
    return fields;
}

void complete_frame(Frame& frame, Fields fields, const System& system, const ConstantTerms& constant_terms,
                    const StepProgram* program) {
    move_listed_pair_energies(frame.totals, system);
    constant_terms.add_to(frame, fields);
    if (fields.atom_energies || fields.atom_virials) {
        for (const Mesh& mesh : system.meshes) {
            share_mesh(grown_to(frame.state.box, mesh), frame.state.box, frame.state.positions, frame.atom_energies,
                       frame.atom_virials);
        }
    }
    if (program != nullptr && fields.totals) {
        add_program_terms(frame.totals, *program, frame.state.coupling);
    }
}

bool has_finite_totals(const Frame& frame) {
    const Totals& totals = frame.totals;
    return std::isfinite(totals.potential_energy() + totals.kinetic_energy() + totals.virial.trace());
}

void require_finite_totals(const Frame& frame) {
    if (!has_finite_totals(frame)) {
        throw Error(fmt::format("step {}: the energy or the pressure is not finite", frame.state.step));
    }
}

}  // namespace brisk
