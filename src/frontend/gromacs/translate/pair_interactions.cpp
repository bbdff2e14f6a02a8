#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "frontend/gromacs/translate/parts.h"
#include "model/pair_layer_builder.h"

namespace brisk::gromacs {
namespace {

PairLayer van_der_waals_layer(const RunInput& input) {
    const auto count = static_cast<int>(input.topology.type_count);
    PairLayerBuilder builder(count, brisk::LennardJones{}, van_der_waals_modifier(input.parameters));
    for (int i = 0; i < count; ++i) {
        for (int j = i; j < count; ++j) {
            builder.set(i, j, pair_parameters(input.topology.lennard_jones[i * count + j]),
                        van_der_waals_range(input.parameters));
        }
    }
    PairLayer layer = std::move(builder).finish();
    layer.omits_special_pairs = true;
    return layer;
}

StatedEwald stated_ewald(const Parameters& parameters, double cutoff, double tolerance, Modifier modifier) {
    return {cutoff, tolerance, parameters.fourier_grid, parameters.pme_order, modifier == Modifier::potential_shift};
}

DispersionSum dispersion_sum(const RunInput& input) {
    const Parameters& parameters = input.parameters;
    DispersionSum sum{stated_ewald(parameters, parameters.rvdw, parameters.ewald_rtol_lj, parameters.vdw_modifier)};
    for (std::size_t type = 0; type < input.topology.type_count; ++type) {
        const LennardJones& own = input.topology.lennard_jones[type * (input.topology.type_count + 1)];
        sum.c6.push_back(own.c6);
        if (parameters.lj_pme_lorentz_berthelot) {
            sum.diameters.push_back(own.c6 > 0 && own.c12 > 0 ? std::pow(own.c12 / own.c6, 1.0 / 6) : 0);
        }
    }
    return sum;
}

bool parts_matter(const ModelOptions& options, const System& system) {
    return options.is_rerun || system.energy_group_count > 0;
}

void add_van_der_waals(const RunInput& input, const ModelOptions& options, Model& model) {
    System& system = model.system;
    if (std::ranges::all_of(input.topology.lennard_jones, [](const auto& pair) { return pair == LennardJones{}; })) {
        return;
    }
    system.force_field.pair_layers.push_back(van_der_waals_layer(input));
    std::optional<DispersionSum> sum;
    if (input.parameters.vdwtype == VdwType::pme) {
        sum = dispersion_sum(input);
        sum->may_improve = options.splitting != SplittingWish::gaussian && !parts_matter(options, system);
        model.choices += fmt::format("Dispersion: {}\n", add_dispersion_sum(system, model.state, *sum).describe());
    }
    if (input.parameters.dispcorr != DispersionCorrection::no) {
        system.force_field.uniform_tail = dispersion_correction(input, system, sum ? &*sum : nullptr);
    }
}

void add_coulomb(const Parameters& parameters, const ModelOptions& options, Model& model) {
    System& system = model.system;
    if (parameters.epsilon_r == 0 || std::ranges::all_of(system.charges, [](double charge) { return charge == 0; })) {
        return;
    }
    if (parameters.coulombtype == CoulombType::cut_off) {
        add_reaction_field(system, {parameters.rcoulomb, 1, parameters.coulomb_modifier == Modifier::potential_shift});
    } else if (parameters.coulombtype == CoulombType::reaction_field) {
        const double ratio = parameters.epsilon_rf == 0 ? 0 : parameters.epsilon_r / parameters.epsilon_rf;
        add_reaction_field(system, {parameters.rcoulomb, ratio});
    } else {
        CoulombSum sum{
            .stated = stated_ewald(parameters, parameters.rcoulomb, parameters.ewald_rtol, parameters.coulomb_modifier),
            .is_slab = parameters.ewald_3dc,
            .wish = options.splitting,
            .parts_matter = parts_matter(options, system),
            .costs = options.is_for_gpu ? gpu_mesh_costs : cpu_mesh_costs};
        if (parameters.coulombtype == CoulombType::ewald) {
            // A plain sum has no error from interpolation, and its grid counts the waves of one sign only.
            sum.stated.size = 2 * parameters.fourier_grid;
            sum.stated.order = 8;
        }
        model.choices += fmt::format("Electrostatics: {}\n", add_coulomb_sum(system, model.state, sum).describe());
    }
}

}  // namespace

std::optional<PairModifier> van_der_waals_modifier(const Parameters& parameters) {
    switch (parameters.vdw_modifier) {
        case Modifier::potential_shift:
            return PotentialShift{};
        case Modifier::potential_switch:
            return PotentialSwitch{};
        case Modifier::force_switch:
            return ForceSwitch{};
        default:
            return std::nullopt;
    }
}

Range van_der_waals_range(const Parameters& parameters) {
    const bool is_switched =
        parameters.vdw_modifier == Modifier::potential_switch || parameters.vdw_modifier == Modifier::force_switch;
    return {parameters.rvdw, is_switched ? parameters.rvdw_switch : parameters.rvdw};
}

void add_pair_interactions(const RunInput& input, const ModelOptions& options, Model& model) {
    model.system.force_field.type_count = static_cast<int>(input.topology.type_count);
    add_van_der_waals(input, options, model);
    add_coulomb(input.parameters, options, model);
}

}  // namespace brisk::gromacs
