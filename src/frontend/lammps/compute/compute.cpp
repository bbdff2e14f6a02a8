#include "frontend/lammps/compute/compute.h"

#include <fmt/core.h>

#include "frontend/lammps/command.h"
#include "frontend/lammps/restart/restarts.h"
#include "frontend/lammps/state/world.h"

namespace brisk::lammps {

ComputeStyle compute_angle_local, compute_angmom_chunk, compute_bond_local, compute_centro_atom, compute_chunk_atom,
    compute_chunk_spread_atom, compute_cluster_atom, compute_cna_atom, compute_com, compute_com_chunk,
    compute_coord_atom, compute_dihedral_local, compute_dipole, compute_dipole_chunk, compute_displace_atom,
    compute_group_group, compute_gyration, compute_gyration_chunk, compute_gyration_shape, compute_heat_flux,
    compute_hexorder_atom, compute_improper_local, compute_inertia_chunk, compute_ke, compute_ke_atom, compute_momentum,
    compute_msd, compute_msd_chunk, compute_omega_chunk, compute_orientorder_atom, compute_pair, compute_pair_local,
    compute_pe, compute_pe_atom, compute_pressure, compute_property_atom, compute_property_chunk,
    compute_property_local, compute_rdf, compute_reduce, compute_reduce_chunk, compute_reduce_region,
    compute_stress_atom, compute_temp_chunk, compute_torque_chunk, compute_vacf, compute_vacf_chunk, compute_vcm_chunk;
ComputeStyle compute_temp, compute_temp_com, compute_temp_deform, compute_temp_partial, compute_temp_profile,
    compute_temp_ramp, compute_temp_region;

namespace {

struct StyleEntry {
    std::string_view name;
    ComputeStyle* take;
};

constexpr StyleEntry compute_styles[] = {
    {"angle/local", compute_angle_local},
    {"angmom/chunk", compute_angmom_chunk},
    {"bond/local", compute_bond_local},
    {"centro/atom", compute_centro_atom},
    {"chunk/atom", compute_chunk_atom},
    {"chunk/spread/atom", compute_chunk_spread_atom},
    {"cluster/atom", compute_cluster_atom},
    {"cna/atom", compute_cna_atom},
    {"com", compute_com},
    {"com/chunk", compute_com_chunk},
    {"coord/atom", compute_coord_atom},
    {"dihedral/local", compute_dihedral_local},
    {"dipole", compute_dipole},
    {"dipole/chunk", compute_dipole_chunk},
    {"displace/atom", compute_displace_atom},
    {"group/group", compute_group_group},
    {"gyration", compute_gyration},
    {"gyration/chunk", compute_gyration_chunk},
    {"gyration/shape", compute_gyration_shape},
    {"gyration/shape/chunk", compute_gyration_shape},
    {"heat/flux", compute_heat_flux},
    {"hexorder/atom", compute_hexorder_atom},
    {"improper/local", compute_improper_local},
    {"inertia/chunk", compute_inertia_chunk},
    {"ke", compute_ke},
    {"ke/atom", compute_ke_atom},
    {"momentum", compute_momentum},
    {"msd", compute_msd},
    {"msd/chunk", compute_msd_chunk},
    {"msd/nongauss", compute_msd},
    {"omega/chunk", compute_omega_chunk},
    {"orientorder/atom", compute_orientorder_atom},
    {"pair", compute_pair},
    {"pair/local", compute_pair_local},
    {"pe", compute_pe},
    {"pe/atom", compute_pe_atom},
    {"pressure", compute_pressure},
    {"property/atom", compute_property_atom},
    {"property/chunk", compute_property_chunk},
    {"property/local", compute_property_local},
    {"rdf", compute_rdf},
    {"reduce", compute_reduce},
    {"reduce/chunk", compute_reduce_chunk},
    {"reduce/region", compute_reduce_region},
    {"stress/atom", compute_stress_atom},
    {"temp/chunk", compute_temp_chunk},
    {"torque/chunk", compute_torque_chunk},
    {"vacf", compute_vacf},
    {"vacf/chunk", compute_vacf_chunk},
    {"vcm/chunk", compute_vcm_chunk},

    // Temperatures.
    {"temp", compute_temp},
    {"temp/com", compute_temp_com},
    {"temp/deform", compute_temp_deform},
    {"temp/partial", compute_temp_partial},
    {"temp/profile", compute_temp_profile},
    {"temp/ramp", compute_temp_ramp},
    {"temp/region", compute_temp_region},
};

void compute(Job& job, Words& words) {
    const std::string id = job.computes.take_unused_id(words);
    const Groups group = job.world.groups.take(words);
    const StyleEntry& style = take_style<compute_styles>(words, "style");
    Compute fresh{style.name, group};
    style.take(job, words, fresh);
    claim_state(job, id, fresh);
    job.computes.set(id, std::move(fresh));
}

void compute_modify(Job& job, Words& words) {
    Compute& modified = job.computes.take(words);
    do {
        const std::string_view keyword =
            words.choice("keyword", {"extra/dof", "extra", "dynamic/dof", "dynamic", "temp"});
        if (keyword.starts_with("extra")) {
            modified.removed_dof = words.real("the number of degrees of freedom");
        } else if (keyword == "temp") {
            modified.temperature_id = take_temperature_id(job, words);
        } else {
            words.yes_no(keyword);  // Atoms are counted afresh each time anyway.
        }
    } while (!words.done());
}

void uncompute(Job& job, Words& words) {
    job.computes.take(words);
    job.computes.erase(words[1]);
}

}  // namespace

Computes::Computes() : Named("compute") {
    set("thermo_temp", {"temp", group_all, temperature_outputs});
    set("thermo_pe", {"pe", group_all, [](const Scope&, const Compute&) { return potential_energy_outputs({}); }});
    const auto pressure = [](const Scope& scope, const Compute& self) {
        return pressure_outputs(scope, self.temperature_id, {});
    };
    set("thermo_press", {"pressure", group_all, pressure, "thermo_temp"});
}

void Computes::prepare(Job& job) const {
    for (const Compute& compute : *this) {
        if (compute.prepare) {
            compute.prepare(job, compute);
        }
    }
}

ComputeOutputs compile_compute(const Scope& scope, std::string_view id) {
    const Compute& found = scope.job.computes.at(id);
    const std::string reference = "c_" + std::string(id);
    return found.compile(scope.inside(reference, Shape::scalar), found);
}

ComputeOutputs compile_temperature(const Scope& scope, std::string_view id) {
    ComputeOutputs outputs = compile_compute(scope, id);
    if (!outputs.degrees_of_freedom) {
        throw Error(fmt::format("compute \"{}\" is not a temperature", id));
    }
    return outputs;
}

std::string take_temperature_id(Job& job, Words& words) {
    if (words.accept("NULL")) {
        return {};
    }
    job.computes.take(words);
    std::string id(words[words.position() - 1]);
    compile_temperature({job}, id);
    return id;
}

CommandTable compute_commands() {
    return {{"compute", compute, {3, names_in<compute_styles>}},
            {"compute_modify", compute_modify},
            {"uncompute", uncompute}};
}

}  // namespace brisk::lammps
