#include "backend/gpu/molecular/site_kernels.h"

#include <fmt/core.h>

#include <algorithm>

#include "backend/gpu/molecular/tile_set.h"
#include "physics/listed_term.h"
#include "physics/site/registry.h"

namespace brisk::gpu::molecular {
namespace {

constexpr unsigned weighted_form = ~0U;

template <class Form>
void trace_site_form(Trace& trace) {
    SiteArms<Traced, Form::atom_count> arms;
    for (std::size_t k = 0; k < arms.size(); ++k) {
        arms[k] = traced_real3(fmt::format("arms[{}]", k));
    }
    const auto parameters = traced_parameters<Form>();
    store(trace, traced_real3("(*offset)"), Form::place(arms, parameters));
    const auto shares = Form::spread(arms, traced_real3("force"), parameters);
    for (std::size_t k = 0; k < arms.size(); ++k) {
        store(trace, traced_real3(fmt::format("shares[{}]", k)), shares[k]);
    }
}

/// Each tile takes sites with the same number of parents.
void add_weighted(TileSet& tiles, const WeightedSites& weighted, const Commons& commons) {
    const unsigned first_weight = tiles.add_parameters(weighted.weights);
    std::map<std::size_t, std::vector<std::size_t>> by_parent_count;
    for (std::size_t site = 0; site < weighted.sites.size(); ++site) {
        by_parent_count[weighted.starts[site + 1] - weighted.starts[site]].push_back(site);
    }
    for (const auto& entry : by_parent_count) {
        const auto parents = static_cast<unsigned>(entry.first);
        for (std::size_t first = 0; first < entry.second.size(); first += team_size) {
            const auto word = [&](std::size_t member, std::size_t row) -> unsigned {
                const std::size_t site = entry.second[first + member];
                const std::size_t start = weighted.starts[site];
                return row > parents
                           ? first_weight + start
                           : commons.device_index[row == 0 ? weighted.sites[site] : weighted.parents[start + row - 1]];
            };
            const auto count = static_cast<unsigned>(std::min<std::size_t>(team_size, entry.second.size() - first));
            tiles.add_tile({0, weighted_form, count, parents}, parents + 2, word);
        }
    }
}

}  // namespace

SiteKernels::SiteKernels(Commons& commons, const System& system) : module_(commons) {
    if (system.virtual_sites.empty()) {
        return;
    }
    TileSet tiles(commons);
    for (const SiteLevel& level : system.virtual_sites) {
        add_weighted(tiles, level.weighted, commons);
        for (const FormInstances& sites : level.constructed) {
            visit_form<SiteForm>(sites.form,
                                 [&]<class Form>(Form) { tiles.add(sites, Form::atom_count, parameter_count<Form>); });
        }
        if (const unsigned end = tiles.close_run(); end > level_starts_.back()) {
            level_starts_.push_back(end);
        }
    }
    tiles.add_to(module_);
    std::string cases;
    for (const auto& entry : tiles.forms()) {
        visit_form<SiteForm>(entry.first, [&]<class Form>(Form) {
            cases += switch_case(entry.first, module_.trace(trace_site_form<Form>));
        });
    }
    module_.add_function(
        "evaluate_site",
        "int form, const Real3* arms, Real3 force, GLOBAL const real* row, Real3* offset, Real3* shares",
        switch_on("form", cases));
    module_.include("molecular/sites.cl");
    module_.compile();
}

void SiteKernels::append_placing(Launches& launches) const {
    for (std::size_t level = 0; level + 1 < level_starts_.size(); ++level) {
        launches.push_back(launch("place_sites", level));
    }
}

void SiteKernels::append_spreading(Launches& launches, bool with_totals) const {
    for (std::size_t level = level_starts_.size() - 1; level-- > 0;) {
        launches.push_back(launch(with_totals ? "spread_site_totals" : "spread_site_forces", level));
    }
}

Launch SiteKernels::launch(const char* kernel, std::size_t level) const {
    const std::size_t tiles = level_starts_[level + 1] - level_starts_[level];
    return module_.launch(kernel, tiles * team_size, term_group, level_starts_[level]);
}

}  // namespace brisk::gpu::molecular
