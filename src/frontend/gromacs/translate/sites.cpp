#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "frontend/gromacs/translate/parts.h"
#include "model/column_builder.h"
#include "model/instance_builder.h"
#include "physics/listed_term.h"
#include "physics/site/registry.h"

namespace brisk::gromacs {
namespace {

/// How one virtual site of a molecule is made.
struct Construction {
    std::vector<std::int32_t> atoms;  ///< The site, then its parents.
    std::optional<std::size_t> form;  ///< None for a weighted mean.
    std::vector<double> parameters;   ///< Or weights.
    std::size_t level = 0;
};

template <class Form>
Construction constructed(const typename Form::template Parameters<double>& parameters) {
    const auto values = flatten(parameters);
    return {.form = form_index<SiteForm, Form>, .parameters = {values.begin(), values.end()}};
}

Construction construction(Function function, std::span<const double> p) {
    switch (function) {
        case Function::site_1:
            return {.parameters = {1}};
        case Function::site_2:
            return {.parameters = {1 - p[0], p[0]}};
        case Function::site_3:
            return {.parameters = {1 - p[0] - p[1], p[0], p[1]}};
        case Function::site_2fd:
            return constructed<FixedDistanceSite<2>>(FixedDistanceSite<2>::prepare(p[0]));
        case Function::site_3fd:
            return constructed<FixedDistanceSite<3>>(FixedDistanceSite<3>::prepare(p[1], p[0]));
        case Function::site_4fd:
            return constructed<FixedDistanceSite<4>>(FixedDistanceSite<4>::prepare(p[2], p[0], p[1]));
        case Function::site_3fad:
            return constructed<FixedAngleSite>({p[0], p[1]});
        case Function::site_3out:
            return constructed<OutOfPlaneSite>(OutOfPlaneSite::prepare(p[0], p[1], p[2]));
        case Function::site_4fdn:
            return constructed<NormalSite>(NormalSite::prepare(p[0], p[1], p[2]));
        default:
            return {.parameters = {p[0]}};
    }
}

/// Puts each site one level above its highest parent.
void assign_levels(const MoleculeType& type, std::vector<Construction>& sites) {
    std::vector<std::size_t> levels_needed(type.atoms.size());
    for (bool changed = true; changed;) {
        changed = false;
        for (Construction& site : sites) {
            for (const std::int32_t parent : std::span(site.atoms).subspan(1)) {
                site.level = std::max(site.level, levels_needed[parent]);
            }
            if (site.level >= sites.size()) {
                throw Error(
                    fmt::format("{}: virtual sites of {} are constructed from each other", type.place, type.name));
            }
            changed |= levels_needed[site.atoms[0]] <= site.level;
            levels_needed[site.atoms[0]] = std::max(levels_needed[site.atoms[0]], site.level + 1);
        }
    }
}

std::vector<Construction> sites_of(const MoleculeType& type) {
    std::vector<Construction> sites;
    for (const Terms& terms : type.interactions) {
        for (std::size_t term = 0; is_site(terms.function) && term < terms.size(); ++term) {
            const std::span atoms = terms.atoms_of(term);
            if (terms.function == Function::site_n && term > 0 && sites.back().atoms[0] == atoms[0]) {
                sites.back().atoms.push_back(atoms[1]);
                sites.back().parameters.push_back(terms.parameters_of(term)[0]);
            } else {
                sites.push_back(construction(terms.function, terms.parameters_of(term)));
                sites.back().atoms.assign(atoms.begin(), atoms.end());
            }
        }
    }
    assign_levels(type, sites);
    return sites;
}

}  // namespace

std::vector<SiteLevel> site_levels(const Topology& topology) {
    std::vector<std::vector<Construction>> by_type;
    by_type.reserve(topology.molecule_types.size());
    for (const MoleculeType& type : topology.molecule_types) {
        by_type.push_back(sites_of(type));
    }
    std::vector<SiteLevel> levels;
    std::map<std::pair<std::size_t, std::size_t>, InstanceBuilder> by_level_and_form;
    std::vector<std::int32_t> atoms;
    topology.for_each_molecule([&](const MoleculeType& type, std::size_t first) {
        for (const Construction& site : by_type[&type - topology.molecule_types.data()]) {
            levels.resize(std::max(levels.size(), site.level + 1));
            atoms = site.atoms;
            for (std::int32_t& atom : atoms) {
                atom += static_cast<std::int32_t>(first);
            }
            if (site.form) {
                by_level_and_form.try_emplace({site.level, *site.form}, *site.form)
                    .first->second.add(atoms, site.parameters);
                continue;
            }
            WeightedSites& means = levels[site.level].weighted;
            means.sites.push_back(atoms[0]);
            means.parents.insert(means.parents.end(), atoms.begin() + 1, atoms.end());
            means.weights.insert(means.weights.end(), site.parameters.begin(), site.parameters.end());
            means.starts.push_back(means.parents.size());
        }
    });
    for (auto& [key, builder] : by_level_and_form) {
        levels[key.first].constructed.push_back(std::move(builder).finish());
    }
    return levels;
}

}  // namespace brisk::gromacs
