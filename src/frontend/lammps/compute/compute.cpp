#include "frontend/lammps/compute/compute.h"

#include <fmt/core.h>

#include "frontend/lammps/command.h"
#include "frontend/lammps/restart/restarts.h"
#include "frontend/lammps/state/world.h"

namespace brisk::lammps {

ComputeStyle compute_ke, compute_ke_atom, compute_pe, compute_pe_atom, compute_pressure, compute_reduce,
    compute_reduce_region, compute_stress_atom;
ComputeStyle compute_temp, compute_temp_com, compute_temp_deform, compute_temp_partial, compute_temp_profile,
    compute_temp_ramp, compute_temp_region;

namespace {

struct StyleEntry {
    std::string_view name;
    ComputeStyle* take;
};

constexpr StyleEntry compute_styles[] = {
    {"ke", compute_ke},
    {"ke/atom", compute_ke_atom},
    {"pe", compute_pe},
    {"pe/atom", compute_pe_atom},
    {"pressure", compute_pressure},
    {"reduce", compute_reduce},
    {"reduce/region", compute_reduce_region},
    {"stress/atom", compute_stress_atom},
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

Contributions Contributions::take(Words& words) {
    Contributions parts{words.done(), words.done()};
    while (!words.done()) {
        const std::string_view keyword =
            words.choice("keyword", {"ke", "pair", "bond", "angle", "dihedral", "improper", "kspace", "fix", "virial"});
        parts.kinetic = parts.kinetic || keyword == "ke";
        parts.pair = parts.pair || keyword == "pair" || keyword == "virial";
    }
    return parts;
}

CommandTable compute_commands() {
    return {{"compute", compute, {3, names_in<compute_styles>}},
            {"compute_modify", compute_modify},
            {"uncompute", uncompute}};
}

}  // namespace brisk::lammps
