// Computes of each atom's properties, energy and stress. Atoms outside the group get zero.

#include "frontend/lammps/compute/contributions.h"
#include "frontend/lammps/compute/inputs.h"
#include "frontend/lammps/compute/table.h"
#include "frontend/lammps/compute/tensor_components.h"
#include "frontend/lammps/fix/fix.h"

namespace brisk::lammps {
namespace {

double model_mass(const Snapshot& now, std::size_t atom) {
    return now.world.units.mass_to_model * now.world.mass_of(atom);
}

std::string take_compute_of_style(Job& job, Words& words, std::string_view style) {
    if (!job.computes.take(words).style.ends_with(style)) {
        words.fail("this must be a compute " + std::string(style));
    }
    return std::string(words[words.position() - 1]);
}

Table heat_flux(const Snapshot& now, Groups group, std::span<const Quantity> inputs) {
    std::vector<Values> values;
    for (const Quantity& input : inputs) {
        values.push_back(input.evaluate(now));
    }
    const GroupMotion members = now.motion(group);
    const Vec3d carried =
        members.sum([&](std::size_t atom) { return (values[0][atom] + values[1][atom]) * now.velocities[atom]; });
    const Vec3d work = members.sum([&](std::size_t atom) {
        Tensor s;
        for (std::size_t index = 0; index < tensor_components.size(); ++index) {
            s.*tensor_components[index] = values[2 + index][atom];
        }
        const Vec3d v = now.velocities[atom];
        return Vec3d{dot(v, {s.xx, s.xy, s.xz}), dot(v, {s.xy, s.yy, s.yz}), dot(v, {s.xz, s.yz, s.zz})};
    });
    const Vec3d flux = carried - 1 / now.world.units.to_pressure * work;
    return Table::of_one_row({flux.x, flux.y, flux.z, carried.x, carried.y, carried.z});
}

}  // namespace

void compute_property_atom(Job& job, Words& words, Compute& compute) {
    const std::vector<std::string_view> known = atom_property_names();
    Names names = take_inputs(job, words, Shape::per_atom, known);
    compile_inputs({job}, names, Shape::per_atom);
    compute.compile = [names = std::move(names)](const Scope& scope, const Compute& self) {
        std::vector<Quantity> columns;
        for (Quantity& input : compile_inputs(scope, names, Shape::per_atom)) {
            input.is_integer = false;
            columns.push_back(within_group(self.group, std::move(input)));
        }
        return per_atom_outputs(std::move(columns));
    };
}

void compute_ke_atom(Job& /*job*/, Words& /*words*/, Compute& compute) {
    compute.compile = [](const Scope& scope, const Compute& self) {
        scope.job.world.require_masses();
        const auto energy = [](const Snapshot& now, std::size_t atom) {
            return model_mass(now, atom) * squared_length(now.velocities[atom]) / 2;
        };
        return ComputeOutputs{.per_atom = within_group(self.group, atom_quantity(need::velocities, energy))};
    };
}

void compute_pe_atom(Job& /*job*/, Words& words, Compute& compute) {
    const Contributions parts = Contributions::take(words);
    compute.splits_coulomb = parts.pair != parts.kspace;
    compute.compile = [parts](const Scope& scope, const Compute& self) {
        const auto reader = std::make_shared<const ContributionReader>(scope.job, parts, need::atom_energies);
        const auto energies = [reader](const Snapshot& now) {
            return Values{.size = now.atom_count(),
                          .element = [&all = reader->at(now).atom_energies](std::size_t atom) { return all[atom]; }};
        };
        return ComputeOutputs{.per_atom = within_group(self.group, {Shape::per_atom, reader->needs(), energies})};
    };
}

void compute_stress_atom(Job& job, Words& words, Compute& compute) {
    compute.temperature_id = take_temperature_id(job, words);
    const Contributions parts = Contributions::take(words);
    compute.splits_coulomb = parts.pair != parts.kspace;
    compute.compile = [parts](const Scope& scope, const Compute& self) {
        const auto reader = std::make_shared<const ContributionReader>(scope.job, parts, need::atom_virials);
        const ThermalVelocities thermal =
            parts.kinetic ? velocities_without(scope, self.temperature_id) : ThermalVelocities{};
        std::vector<std::shared_ptr<Fix>> fixes;
        std::ranges::copy_if(scope.job.fixes, std::back_inserter(fixes),
                             [&](const auto& fix) { return parts.fix && fix->adds_virial(scope.job.world); });
        const Needs of_fixes = fixes.empty() ? need::nothing : need::columns | need::positions | need::box;
        const auto stresses = [reader, thermal, fixes, group = self.group](const Snapshot& now) {
            const std::vector<Tensor>& virials = reader->at(now).atom_virials;
            std::vector<Tensor> fix_virials(fixes.empty() ? 0 : virials.size());
            for (const std::shared_ptr<Fix>& fix : fixes) {
                fix->add_atom_virials(now, fix_virials);
            }
            const auto velocity_of = thermal.at ? thermal.at(now) : nullptr;
            Table table(now.atom_count(), tensor_components.size());
            for (std::size_t atom = 0; atom < table.rows(); ++atom) {
                if (now.world.atoms.in(atom, group)) {
                    const Vec3d v = velocity_of ? velocity_of(atom) : Vec3d{};
                    const Tensor virial = fixes.empty() ? virials[atom] : virials[atom] + fix_virials[atom];
                    table.set_row(atom, -now.world.units.to_pressure * (model_mass(now, atom) * outer(v, v) + virial));
                }
            }
            return table;
        };
        return Tabulation{self, reader->needs() | thermal.needs | of_fixes, stresses}.for_atoms(
            tensor_components.size());
    };
}

void compute_heat_flux(Job& job, Words& words, Compute& compute) {
    Names names{"c_" + take_compute_of_style(job, words, "ke/atom"),
                "c_" + take_compute_of_style(job, words, "pe/atom")};
    const std::string stress = take_compute_of_style(job, words, "stress/atom");
    for (std::size_t column = 1; column <= tensor_components.size(); ++column) {
        names.push_back("c_" + stress + '[' + std::to_string(column) + ']');
    }
    compute.compile = [names](const Scope& scope, const Compute& self) {
        const std::vector<Quantity> inputs = compile_inputs(scope, names, Shape::per_atom);
        const Tabulation flux{
            self, needs_of(inputs) | need::velocities,
            [inputs, group = self.group](const Snapshot& now) { return heat_flux(now, group, inputs); }};
        return ComputeOutputs{.components = flux.cells(0, 6, true)};
    };
}

}  // namespace brisk::lammps
