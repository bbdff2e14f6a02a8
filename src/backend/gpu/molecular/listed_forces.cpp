#include "backend/gpu/molecular/listed_forces.h"

#include <fmt/core.h>

#include "backend/gpu/molecular/tile_set.h"
#include "backend/gpu/traced/parameter_table.h"
#include "physics/bonded/registry.h"
#include "physics/listed_term.h"

namespace brisk::gpu::molecular {
namespace {

template <class Form>
void trace_form(Trace& trace) {
    Arms<Traced, Form::atom_count> arms;
    for (std::size_t k = 0; k < arms.size(); ++k) {
        arms[k] = traced_real3(fmt::format("arms[{}]", k));
    }
    const auto term = evaluate_listed<Form, Traced>(arms, traced_parameters<Form>(), ParameterTable{""});
    for (std::size_t k = 0; k < arms.size(); ++k) {
        store(trace, traced_real3(fmt::format("pulls[{}]", k)), term.pulls[k]);
    }
    store(trace, traced_element("energies", 0), term.energy);
    store(trace, traced_element("energies", 1), term.coulomb);
}

void add_list(TileSet& tiles, const ListedTerms& terms, unsigned number, std::vector<Anchor>& anchors) {
    const std::size_t first_anchor = anchors.size();
    anchors.insert(anchors.end(), terms.anchors.begin(), terms.anchors.end());
    const auto anchor_of = [&](std::size_t term) -> unsigned {
        return terms.anchors.empty() ? ~0U : first_anchor + term;
    };
    visit_form<ListedForm>(terms.form, [&]<class Form>(Form) {
        tiles.add(terms, Form::atom_count, parameter_count<Form>, number,
                  Form::atom_count == 1 ? anchor_of : std::function<unsigned(std::size_t)>{});
    });
}

}  // namespace

ListedForces::ListedForces(Commons& commons, const System& system) : module_(commons) {
    TileSet tiles(commons);
    std::vector<Anchor> anchors;
    for (const bool rigid : {false, true}) {
        for (unsigned number = 0; number < system.listed_terms.size(); ++number) {
            if (system.listed_terms[number].is_rigid == rigid) {
                add_list(tiles, system.listed_terms[number], number, anchors);
            }
        }
        (rigid ? all_tiles_ : flexible_tiles_) = tiles.close_run();
    }
    if (all_tiles_ == 0) {
        return;
    }
    tiles.add_to(module_);
    module_.own("const double", "anchors").assign(anchors);
    module_.own("const real4", "spline_pieces")
        .assign(as_reals(coefficients_of(system.force_field.spline_pieces), commons.precision));

    std::string cases;
    for (const auto& entry : tiles.forms()) {
        visit_form<ListedForm>(
            entry.first, [&]<class Form>(Form) { cases += switch_case(entry.first, module_.trace(trace_form<Form>)); });
    }
    module_.add_function("evaluate_listed",
                         "int form, const Real3* arms, GLOBAL const real* row, Real3* pulls, real* energies",
                         switch_on("form", cases));
    module_.include("molecular/listed.cl");
    module_.compile();
}

void ListedForces::append(Launches& launches, bool with_rigid, bool with_totals) const {
    if (const std::size_t tiles = with_rigid ? all_tiles_ : flexible_tiles_; tiles > 0) {
        launches.push_back(module_.launch(with_totals ? "add_listed_totals" : "add_listed_forces", tiles * team_size,
                                          term_group, 0, listed_branch));
    }
}

}  // namespace brisk::gpu::molecular
