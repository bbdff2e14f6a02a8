#include "plan/long_range/excluded_terms.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <unordered_map>

namespace brisk::long_range {
namespace {

/// For each atom, some others.
class AtomLists {
public:
    /// `for_each_entry(add)` calls `add(atom, other)` for each entry.
    template <class ForEach>
    AtomLists(std::size_t atom_count, const ForEach& for_each_entry) : starts_(atom_count + 1) {
        for_each_entry([&](std::int32_t atom, std::int32_t /*other*/) { ++starts_[atom]; });
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        others_.resize(starts_.back());
        for_each_entry([&](std::int32_t atom, std::int32_t other) { others_[--starts_[atom]] = other; });
    }

    std::span<const std::int32_t> of(std::int32_t atom) const {
        return std::span{others_}.subspan(starts_[atom], starts_[atom + 1] - starts_[atom]);
    }

private:
    std::vector<std::size_t> starts_;
    std::vector<std::int32_t> others_;
};

AtomLists constrained_partners(const System& system) {
    return {system.atom_count(), [&](const auto& add) {
                for (const Constraint& constraint : system.constraints) {
                    add(constraint.first, constraint.second);
                    add(constraint.second, constraint.first);
                }
            }};
}

template <class Add>
void for_each_parent(const SiteLevel& level, const Add& add) {
    const WeightedSites& weighted = level.weighted;
    for (std::size_t site = 0; site < weighted.sites.size(); ++site) {
        for (std::size_t k = weighted.starts[site]; k < weighted.starts[site + 1]; ++k) {
            add(weighted.sites[site], weighted.parents[k]);
        }
    }
    for (const FormInstances& instances : level.constructed) {
        for (std::size_t k = 0; k < instances.atoms.size(); ++k) {
            const std::size_t place = k % (instances.atoms.size() / instances.size());
            if (place > 0) {
                add(instances.atoms[k - place], instances.atoms[k]);
            }
        }
    }
}

/// Finds the pairs that keep their distance: those whose real atoms, a site's parents included, are all constrained to
/// each other.
class RigidPairs {
public:
    explicit RigidPairs(const System& system)
        : partners_(constrained_partners(system)), parents_(system.atom_count(), [&](const auto& add) {
              for (const SiteLevel& level : system.virtual_sites) {
                  for_each_parent(level, add);
              }
          }) {}

    bool contains(std::int32_t i, std::int32_t j) {
        real_atoms_.clear();
        return join(i) && join(j);
    }

private:
    bool join(std::int32_t atom) {
        if (const auto parents = parents_.of(atom); !parents.empty()) {
            return std::ranges::all_of(parents, [this](std::int32_t parent) { return join(parent); });
        }
        const auto partners = partners_.of(atom);
        real_atoms_.push_back(atom);
        return std::ranges::all_of(real_atoms_, [&](std::int32_t other) {
            return other == atom || std::ranges::find(partners, other) != partners.end();
        });
    }

    AtomLists partners_, parents_;
    std::vector<std::int32_t> real_atoms_;
};

std::size_t group_pair_of(const System& system, std::size_t i, std::size_t j) {
    if (system.energy_groups.empty()) {
        return 0;
    }
    const auto [low, high] = std::minmax(system.energy_groups[i], system.energy_groups[j]);
    return std::size_t{low} * system.energy_group_count + high;
}

struct GrowingList {
    ListedTerms terms;
    std::unordered_map<double, std::int32_t> row_of_strength;
};

}  // namespace

void add_excluded_terms(System& system, std::size_t form,
                        const std::function<double(std::size_t i, std::size_t j)>& strength,
                        const std::function<std::vector<double>(double strength)>& parameters) {
    RigidPairs rigid_pairs(system);
    std::map<std::pair<std::size_t, bool>, GrowingList> lists;
    for (std::int32_t i = 0; i < std::ssize(system.types); ++i) {
        for (const SpecialPartner& partner : system.special_pairs.of(i)) {
            const std::int32_t j = partner.atom;
            const double pair_strength = j > i ? strength(i, j) : 0;
            if (pair_strength == 0) {
                continue;
            }
            GrowingList& list = lists[{group_pair_of(system, i, j), rigid_pairs.contains(i, j)}];
            const auto next_row = static_cast<std::int32_t>(list.row_of_strength.size());
            const auto [entry, is_new] = list.row_of_strength.try_emplace(pair_strength, next_row);
            if (is_new) {
                std::ranges::copy(parameters(pair_strength), std::back_inserter(list.terms.parameters));
            }
            list.terms.atoms.insert(list.terms.atoms.end(), {i, j});
            list.terms.rows.push_back(entry->second);
        }
    }
    for (auto& [key, list] : lists) {
        list.terms.form = form;
        list.terms.group_pair = key.first;
        list.terms.is_rigid = key.second;
        system.listed_terms.push_back(std::move(list.terms));
    }
}

}  // namespace brisk::long_range
