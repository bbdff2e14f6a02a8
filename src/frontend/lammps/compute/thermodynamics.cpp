// Computes of whole-system energy and pressure.

#include "frontend/lammps/command.h"
#include "frontend/lammps/compute/contributions.h"
#include "frontend/lammps/compute/temperature.h"
#include "frontend/lammps/compute/tensor_components.h"
#include "frontend/lammps/formula/snapshot.h"
#include "frontend/lammps/pair/pair_settings.h"

namespace brisk::lammps {
namespace {

Quantity extensive(Quantity quantity) {
    quantity.is_extensive = true;
    return quantity;
}

double to_pressure(const Snapshot& now) { return now.world.units.to_pressure / now.domain.volume(); }

void require_group_all(const Words& words, const Compute& compute) {
    if (compute.group != group_all) {
        words.fail_at(2, "this style needs the group all");
    }
}

}  // namespace

ComputeOutputs potential_energy_outputs(Contributions parts) {
    return {extensive(scalar_quantity(need::potential_sums | need::box,
                                      [parts](const Snapshot& now) { return potential_energy_of(parts, now); }))};
}

ComputeOutputs pressure_outputs(const Scope& scope, std::string_view temperature_id, Contributions parts) {
    ComputeOutputs kinetic{constant(0), std::vector(tensor_components.size(), constant(0)), {}, {}, constant(0)};
    if (parts.kinetic) {
        kinetic = compile_temperature(scope, temperature_id);
    }
    const auto reader = std::make_shared<const ContributionReader>(scope.job, parts, need::potential_sums);
    const Needs needs = kinetic.scalar->needs | need::box | reader->needs();
    const auto virial = [reader](const Snapshot& now) { return reader->at(now).totals.virial; };

    ComputeOutputs outputs{scalar_quantity(needs, [virial, temperature = *kinetic.scalar,
                                                   dof = *kinetic.degrees_of_freedom](const Snapshot& now) {
        const Tensor w = virial(now);
        const double ideal = dof.scalar(now) * now.world.units.boltzmann * temperature.scalar(now);
        return (ideal + w.xx + w.yy + (now.domain.dimension == 3 ? w.zz : 0)) / now.domain.dimension * to_pressure(now);
    })};
    for (std::size_t index = 0; index < tensor_components.size(); ++index) {
        outputs.components.push_back(
            scalar_quantity(needs, [virial, index, motion = kinetic.components[index]](const Snapshot& now) {
                return (motion.scalar(now) + virial(now).*tensor_components[index]) * to_pressure(now);
            }));
    }
    return outputs;
}

void compute_ke(Job& /*job*/, Words& /*words*/, Compute& compute) {
    compute.compile = [group = compute.group](const Scope&, const Compute&) {
        return ComputeOutputs{extensive(scalar_quantity(
            kinetic_needs(group), [group](const Snapshot& now) { return twice_kinetic(now, group).trace() / 2; }))};
    };
}

void compute_pe(Job& /*job*/, Words& words, Compute& compute) {
    require_group_all(words, compute);
    const Contributions parts = Contributions::take(words);
    compute.splits_coulomb = parts.pair != parts.kspace;
    compute.compile = [parts](const Scope&, const Compute&) { return potential_energy_outputs(parts); };
}

void compute_pair(Job& job, Words& words, Compute& compute) {
    require_group_all(words, compute);
    const std::string_view style = job.pair.style_name();
    if (without_accelerator(words.word("the pair style")) != style) {
        words.fail(style.starts_with("hybrid") ? "the energy of one part of a hybrid is not supported"
                                               : "this is not the pair style");
    }
    words.accept("1");
    const std::string_view part = words.done() ? "epair" : words.choice("energy", {"epair", "evdwl", "ecoul"});
    compute.splits_coulomb = part != "evdwl";
    const auto energy = [has_other = part != "ecoul", has_coulomb = part != "evdwl"](const Snapshot& now) {
        const Totals& totals = now.results.totals;
        return (has_other ? totals.van_der_waals - totals.tail_correction : 0) +
               (has_coulomb ? now.energies.coulomb : 0);
    };
    compute.compile = [energy](const Scope&, const Compute&) {
        return ComputeOutputs{extensive(scalar_quantity(need::potential_sums | need::box, energy))};
    };
}

void compute_pressure(Job& job, Words& words, Compute& compute) {
    require_group_all(words, compute);
    compute.temperature_id = take_temperature_id(job, words);
    compute.is_partial = !words.done();
    const Contributions parts = Contributions::take(words);
    compute.splits_coulomb = parts.pair != parts.kspace;
    if (parts.kinetic && compute.temperature_id.empty()) {
        words.fail_at(4, "the kinetic part needs a temperature compute", "name one, or add the keyword virial");
    }
    compute.compile = [parts](const Scope& scope, const Compute& self) {
        return pressure_outputs(scope, self.temperature_id, parts);
    };
}

}  // namespace brisk::lammps
