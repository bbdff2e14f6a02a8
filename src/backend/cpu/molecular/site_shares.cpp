#include "backend/cpu/molecular/site_shares.h"

#include <algorithm>
#include <numeric>

namespace brisk::cpu {
namespace {

std::span<const std::int32_t> atoms_of(const FormInstances& sites, std::size_t index) {
    const std::size_t count = sites.atoms.size() / sites.size();
    return std::span(sites.atoms).subspan(index * count, count);
}

template <class T>
std::span<const T> entries_of(const WeightedSites& sites, const std::vector<T>& values, std::size_t index) {
    return std::span(values).subspan(sites.starts[index], sites.starts[index + 1] - sites.starts[index]);
}

/// For each atom, the number of sites that a cut before it would tear apart.
std::vector<int> count_torn_sites(const System& system) {
    std::vector<int> torn(system.atom_count() + 1);
    const auto add = [&](std::int32_t site, std::span<const std::int32_t> others) {
        ++torn[std::min(site, std::ranges::min(others)) + 1];
        --torn[std::max(site, std::ranges::max(others)) + 1];
    };
    for (const SiteLevel& level : system.virtual_sites) {
        for (std::size_t index = 0; index < level.weighted.sites.size(); ++index) {
            add(level.weighted.sites[index], entries_of(level.weighted, level.weighted.parents, index));
        }
        for (const FormInstances& sites : level.constructed) {
            for (std::size_t index = 0; index < sites.size(); ++index) {
                add(atoms_of(sites, index)[0], atoms_of(sites, index));
            }
        }
    }
    std::inclusive_scan(torn.begin(), torn.end(), torn.begin());
    return torn;
}

SiteLevel sites_within(const SiteLevel& level, Span atoms) {
    const auto is_within = [&](std::size_t atom) { return atom - atoms.begin < atoms.size(); };
    const auto append = [](auto& values, auto more) { values.insert(values.end(), more.begin(), more.end()); };
    SiteLevel some;
    const WeightedSites& weighted = level.weighted;
    for (std::size_t index = 0; index < weighted.sites.size(); ++index) {
        if (is_within(weighted.sites[index])) {
            some.weighted.sites.push_back(weighted.sites[index]);
            append(some.weighted.parents, entries_of(weighted, weighted.parents, index));
            append(some.weighted.weights, entries_of(weighted, weighted.weights, index));
            some.weighted.starts.push_back(some.weighted.parents.size());
        }
    }
    for (const FormInstances& sites : level.constructed) {
        FormInstances& own = some.constructed.emplace_back(FormInstances{sites.form, {}, {}, sites.parameters});
        for (std::size_t index = 0; index < sites.size(); ++index) {
            if (is_within(atoms_of(sites, index)[0])) {
                append(own.atoms, atoms_of(sites, index));
                own.rows.push_back(sites.rows[index]);
            }
        }
    }
    return some;
}

}  // namespace

std::vector<SiteShare> share_sites(const Team& team, const System& system) {
    const std::vector<int> torn = count_torn_sites(system);
    std::vector<SiteShare> shares(team.size());
    Span atoms;
    for (int domain = 0; domain < team.size(); ++domain) {
        atoms = {atoms.end, std::max(atoms.end, team.share(system.atom_count(), domain).end)};
        while (torn[atoms.end] != 0) {
            ++atoms.end;
        }
        shares[domain].atoms = atoms;
        for (const SiteLevel& level : system.virtual_sites) {
            shares[domain].levels.push_back(sites_within(level, atoms));
        }
    }
    return shares;
}

}  // namespace brisk::cpu
