// Computes of each atom's energy and stress. Atoms outside the group get zero.

#include "frontend/lammps/compute/compute.h"
#include "frontend/lammps/compute/tensor_components.h"
#include "frontend/lammps/formula/snapshot.h"

namespace brisk::lammps {
namespace {

template <class Value>
Quantity within_group(Groups group, Needs needs, Value value) {
    return atom_quantity(needs, [group, value](const Snapshot& now, std::size_t atom) {
        return now.world.atoms.in(atom, group) ? value(now, atom) : 0;
    });
}

Tensor twice_kinetic(const Snapshot& now, std::size_t atom) {
    return now.world.units.mass_to_model * now.world.mass_of(atom) * outer(now.velocities[atom], now.velocities[atom]);
}

}  // namespace

void compute_ke_atom(Job& /*job*/, Words& /*words*/, Compute& compute) {
    compute.compile = [](const Scope&, const Compute& self) {
        const auto energy = [](const Snapshot& now, std::size_t atom) { return twice_kinetic(now, atom).trace() / 2; };
        return ComputeOutputs{.per_atom = within_group(self.group, need::velocities, energy)};
    };
}

void compute_pe_atom(Job& /*job*/, Words& words, Compute& compute) {
    compute.compile = [parts = Contributions::take(words)](const Scope&, const Compute& self) {
        const auto energy = [parts](const Snapshot& now, std::size_t atom) {
            return parts.pair ? now.results.atom_energies[atom] : 0;
        };
        return ComputeOutputs{.per_atom = within_group(self.group, parts.pair ? need::atom_energies : 0, energy)};
    };
}

void compute_stress_atom(Job& job, Words& words, Compute& compute) {
    // The temperature would only supply a velocity bias, and none of the temperature styles has one.
    compute.temperature_id = take_temperature_id(job, words);
    compute.compile = [parts = Contributions::take(words)](const Scope&, const Compute& self) {
        const Needs needs = (parts.kinetic ? need::velocities : 0) | (parts.pair ? need::atom_virials : 0);
        ComputeOutputs outputs;
        for (const auto component : tensor_components) {
            outputs.columns.push_back(within_group(self.group, needs, [=](const Snapshot& now, std::size_t atom) {
                const double kinetic = parts.kinetic ? twice_kinetic(now, atom).*component : 0;
                const double virial = parts.pair ? now.results.atom_virials[atom].*component : 0;
                return -now.world.units.to_pressure * (kinetic + virial);
            }));
        }
        return outputs;
    };
}

}  // namespace brisk::lammps
