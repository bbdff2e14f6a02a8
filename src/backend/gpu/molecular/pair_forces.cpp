#include "backend/gpu/molecular/pair_forces.h"

#include <fmt/core.h>

#include <algorithm>

#include "backend/gpu/molecular/knob.h"
#include "backend/gpu/traced/parameter_table.h"

namespace brisk::gpu::molecular {
namespace {

bool depends_on_types(const PairLayer& layer) {
    const auto varies = [](const PairColumn& column) { return !column.is_uniform(); };
    return varies(layer.cutoff) || std::ranges::any_of(layer.parameters, varies) ||
           std::ranges::any_of(layer.modifier_parameters, varies);
}

/// Layers with the same cut-off are summed before it is applied, which saves a selection for each.
void trace_layers(Trace& trace, const ForceField& force_field, const ParameterTable& table, bool coulomb_only) {
    struct Sum {
        const PairColumn* cutoff;
        Traced force_over_r{-0.0}, van_der_waals{-0.0}, coulomb{-0.0};
    };
    const auto r = Distance<Traced>::from_squared(Traced::input("r2"));
    std::vector<Sum> sums;
    for (const PairLayer& layer : force_field.pair_layers) {
        if (coulomb_only && !layer.acts_on_charges()) {
            continue;
        }
        const auto same =
            std::ranges::find_if(sums, [&](const Sum& sum) { return sum.cutoff->values == layer.cutoff.values; });
        Sum& sum = same != sums.end() ? *same : sums.emplace_back(Sum{&layer.cutoff});
        const PairTerm<Traced> term = evaluate_layer(layer, r, table);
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

void build(Module& module, const Commons& commons, const System& system, const ListPlan& plan, bool with_totals) {
    const ForceField& force_field = system.force_field;
    const ParameterTable table("pair_table");
    const std::string all = module.trace([&](Trace& trace) { trace_layers(trace, force_field, table, false); });
    const std::string coulomb = module.trace([&](Trace& trace) { trace_layers(trace, force_field, table, true); });
    module.own("const real", "pair_table").assign(as_reals(table.rows(), commons.precision));
    module.own("const real4", "spline_pieces")
        .assign(as_reals(coefficients_of(force_field.spline_pieces), commons.precision));
    module.add_text(table.definitions());
    const char* parameters = "bool listed, real r2, uint row, real charge_product, PairResult* result";
    module.add_function("evaluate_all_layers", parameters, all);
    module.add_function("evaluate_coulomb_layers", parameters, coulomb);

    module.define("TOTALS", with_totals);
    module.define("HAS_ENERGY_GROUPS", system.energy_group_count > 1);
    module.define("HAS_INERT_ATOMS",
                  std::ranges::any_of(system.types, [&](int type) { return plan.inert_types[type]; }));
    module.define("COULOMB_DEPENDS_ON_TYPES", std::ranges::any_of(force_field.pair_layers, [](const PairLayer& layer) {
                      return layer.acts_on_charges() && depends_on_types(layer);
                  }));
    module.define("TEAMS_PER_CLUSTER", commons.layout.teams_per_cluster);
    module.define("PAIR_GROUPS_AT_ONCE", with_totals || commons.precision == Precision::full ? 8 : knob("ROOM", 20));
    module.include("molecular/pairs.cl");
    module.compile();
}

}  // namespace

PairForces::PairForces(Commons& commons, const System& system, const ListPlan& plan, const PairLists& lists)
    : commons_(commons), forces_only_(commons), with_totals_(commons) {
    for (Module* module : {&forces_only_, &with_totals_}) {
        lists.share_with(*module);
        build(*module, commons, system, plan, module == &with_totals_);
    }
}

void PairForces::append(Launches& launches, bool with_totals) const {
    const std::size_t teams = 1 + std::size_t{commons_.layout.cluster_room} * commons_.layout.teams_per_cluster;
    launches.push_back((with_totals ? with_totals_ : forces_only_)
                           .launch("add_pair_forces", teams * team_size, team_size, 0, pair_branch));
}

}  // namespace brisk::gpu::molecular
