#include "backend/gpu/molecular/pair_forces.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "backend/gpu/traced/functions.h"

namespace brisk::gpu::molecular {
namespace {

bool depends_on_types(const PairLayer& layer) {
    const auto varies = [](const PairColumn& column) { return !column.is_uniform(); };
    return varies(layer.cutoff) || std::ranges::any_of(layer.parameters, varies) ||
           std::ranges::any_of(layer.modifier_parameters, varies);
}

/// Layers with the same cut-off are summed before it is applied, which saves a selection for each.
void trace_layers(Trace& trace, const ForceField& force_field, const ParameterTable& table, Layers layers) {
    struct Sum {
        const PairColumn* cutoff;
        Traced force_over_r{-0.0}, van_der_waals{-0.0}, coulomb{-0.0};
    };
    const auto r = Distance<Traced>::from_squared(Traced::input("r2"));
    std::vector<Sum> sums;
    for (const PairLayer& layer : force_field.pair_layers) {
        if (layers == coulomb_layers && !layer.acts_on_charges()) {
            continue;
        }
        const auto same =
            std::ranges::find_if(sums, [&](const Sum& sum) { return sum.cutoff->values == layer.cutoff.values; });
        Sum& sum = same != sums.end() ? *same : sums.emplace_back(Sum{&layer.cutoff});
        const PairTerm<Traced> term = evaluate_layer(
            layer, r, table, layers == special_layers ? std::optional{special_scale(layer)} : std::nullopt);
        const Traced factor = layer.acts_on_charges() ? Traced::input("charge_product") : Traced(1.0);
        sum.force_over_r += factor * term.force_over_r;
        (layer.acts_on_charges() ? sum.coulomb : sum.van_der_waals) += factor * term.energy;
    }
    for (const Sum& sum : sums) {
        const Traced::Condition inside = table.reaches(*sum.cutoff);
        for (const auto& [name, value] : {std::pair{"force_over_r", sum.force_over_r},
                                          {"van_der_waals", sum.van_der_waals},
                                          {"coulomb", sum.coulomb}}) {
            trace.write(fmt::format("result->{} += {};", name, select(inside, value, 0.0).text()));
        }
    }
}

/// `with_special` is whether there is a kernel for special pairs.
void add_physics(Module& module, const System& system, Precision precision, bool with_special) {
    const ForceField& force_field = system.force_field;
    const ParameterTable table("pair_table");
    std::string cases;
    for (const Layers layers : {all_layers, coulomb_layers, special_layers}) {
        if (layers != special_layers || with_special) {
            cases += switch_case(layers,
                                 module.trace([&](Trace& trace) { trace_layers(trace, force_field, table, layers); }));
        }
    }
    module.own("const real", "pair_table").assign(as_reals(table.rows(), precision));
    module.own("const real4", "spline_pieces").assign(as_reals(coefficients_of(force_field.spline_pieces), precision));
    module.add_text(table.definitions());
    module.add_function(
        "evaluate_layers",
        "const int layers, bool listed, real r2, uint row, real charge_product, uint bonds_apart, PairResult* result",
        switch_on("layers", cases));
    module.define("HAS_ENERGY_GROUPS", system.energy_group_count > 1);
    module.define("COULOMB_DEPENDS_ON_TYPES", std::ranges::any_of(force_field.pair_layers, [](const PairLayer& layer) {
                      return layer.acts_on_charges() && depends_on_types(layer);
                  }));
}

/// A census needs none, and so has the same kernel for many systems.
void add_no_physics(Module& module) {
    module.define("evaluate_layers(...)", "");
    module.define("HAS_ENERGY_GROUPS", 0);
    module.define("COULOMB_DEPENDS_ON_TYPES", 0);
}

/// The pairs that the loops leave out and that may yet have a force, as special.cl takes them.
std::vector<std::array<unsigned, 2>> interacting_special_pairs(const System& system, const Commons& commons,
                                                               bool has_further_images) {
    const ForceField& force_field = system.force_field;
    std::array<bool, 3> interacts{};
    for (int bonds = 1; bonds <= 3; ++bonds) {
        interacts[bonds - 1] =
            is_special(force_field, bonds) && std::ranges::any_of(force_field.pair_layers, [&](const PairLayer& layer) {
                return has_further_images || layer.acts_on_excluded_pairs() || layer.special_scale[bonds - 1] != 0;
            });
    }
    std::vector<std::array<unsigned, 2>> pairs;
    for (std::size_t atom = 0; atom < system.atom_count() && interacts != std::array<bool, 3>{}; ++atom) {
        for (const SpecialPartner& partner : system.special_pairs.of(atom)) {
            if (static_cast<std::size_t>(partner.atom) > atom && interacts[partner.bonds_apart - 1]) {
                pairs.push_back(
                    {commons.device_index[atom],
                     commons.device_index[partner.atom] | static_cast<unsigned>(partner.bonds_apart) << bonds_shift});
            }
        }
    }
    return pairs;
}

}  // namespace

PairForces::PairForces(Commons& commons, const System& system, const ListPlan& plan, const PairLists& lists)
    : commons_(commons),
      system_(system),
      plan_(plan),
      lists_(lists),
      special_pairs_(commons.device),
      census_(commons.device),
      exported_pairs_(commons.device) {
    const auto special = interacting_special_pairs(system, commons, plan.partner_images != Vec3i{});
    special_pairs_.assign(special);
    special_count_ = special.size();
    module_for(output_forces);
    module_for(output_totals);
}

const Module& PairForces::module_for(PairOutput output) const {
    const auto [place, is_new] = modules_.try_emplace(output, commons_);
    Module& module = place->second;
    if (!is_new) {
        return module;
    }
    const bool with_special = special_count_ > 0 && output != output_census;
    module.bind("const uint2", "special_pairs", special_pairs_);
    module.bind("struct Census", "census", census_);
    module.bind("struct ExportedPair", "exported_pairs", exported_pairs_);
    lists_.share_with(module);
    if (output == output_census) {
        add_no_physics(module);
    } else {
        add_physics(module, system_, commons_.precision, with_special);
    }
    module.define("OUTPUT", output);
    module.define("PAIR_GROUPS_AT_ONCE", output > output_virial || commons_.precision == Precision::full ? 8 : 20);
    module.include("molecular/pairs.cl");
    module.include(plan_.is(PairScheme::Kind::supercluster) ? "molecular/super_loop.cl"
                   : plan_.is(PairScheme::Kind::cell)       ? "molecular/cell_loop.cl"
                                                            : "molecular/list_loop.cl");
    if (with_special) {
        module.include("molecular/special.cl");
    }
    module.compile();
    return module;
}

Launch PairForces::loop(PairOutput output, const char* kernel, unsigned argument) const {
    const std::size_t group_size = plan_.is(PairScheme::Kind::atom) ? term_group : team_size;
    return module_for(output).launch(kernel, group_size + lists_.loop_threads(), group_size, argument, pair_branch);
}

void PairForces::append(Launches& launches, PairOutput output, bool prunes) const {
    const bool loop_prunes = prunes && plan_.is(PairScheme::Kind::supercluster);
    launches.push_back(loop(output, loop_prunes ? "prune_and_add_pair_forces" : "add_pair_forces", 0));
    if (special_count_ > 0) {
        launches.push_back(
            module_for(output).launch("add_special_forces", special_count_, term_group, special_count_, listed_branch));
    }
}

Census PairForces::take_census(unsigned room) const {
    census_.reserve_zeros(sizeof(Census));
    exported_pairs_.reserve(sizeof(ExportedPair) * room);
    commons_.device.launch(loop(output_census, "add_pair_forces", room));
    return census_.read<Census>(1).front();
}

double PairForces::evaluated_pairs() const { return static_cast<double>(take_census(0).evaluated + special_count_); }

std::vector<ListedPair> PairForces::pairs_in_range() const {
    const unsigned count = take_census(1).exported;
    take_census(std::bit_ceil(count));
    std::vector<ListedPair> pairs;
    for (const ExportedPair& pair : exported_pairs_.read<ExportedPair>(count)) {
        const Vec3d separation{pair.separation[0], pair.separation[1], pair.separation[2]};
        pairs.push_back({pair.i, pair.j, separation});
        if (!plan_.has_full_lists()) {
            pairs.push_back({pair.j, pair.i, -separation});
        }
    }
    return pairs;
}

}  // namespace brisk::gpu::molecular
