#include "frontend/lammps/run/exclusions.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <tuple>

#include "model/column_builder.h"
#include "model/constant_terms.h"
#include "model/frame.h"

namespace brisk::lammps {
namespace {

/// Up to here each molecule gets types of its own, which takes no list of pairs.
constexpr std::size_t most_typed_molecules = 16;
constexpr double most_excluded_pairs = 1e8;

bool goes_by_molecule(const Exclusion& rule) {
    return rule.kind == Exclusion::Kind::within_molecules || rule.kind == Exclusion::Kind::between_molecules;
}

bool rule_covers(const Exclusion& rule, const Atoms& atoms, std::size_t a, std::size_t b) {
    if (rule.kind == Exclusion::Kind::types) {
        const std::uint32_t type_a = atoms.types[a];
        const std::uint32_t type_b = atoms.types[b];
        return std::minmax(rule.first, rule.second) == std::minmax(type_a, type_b);
    }
    const bool has_both =
        (atoms.in(a, rule.first) && atoms.in(b, rule.second)) || (atoms.in(b, rule.first) && atoms.in(a, rule.second));
    if (goes_by_molecule(rule)) {
        return has_both &&
               (atoms.molecules[a] == atoms.molecules[b]) == (rule.kind == Exclusion::Kind::within_molecules);
    }
    return has_both == (rule.kind == Exclusion::Kind::groups);
}

/// For each of the system's atoms, the script's: a hidden site shares the fate of its first parent.
std::vector<std::size_t> script_atoms_of(const System& system) {
    std::vector<std::size_t> owners(system.atom_count());
    std::iota(owners.begin(), owners.end(), 0);
    for (const SiteLevel& level : system.virtual_sites) {
        const WeightedSites& sites = level.weighted;
        for (std::size_t site = 0; site < sites.sites.size(); ++site) {
            owners[sites.sites[site]] = sites.parents[sites.starts[site]];
        }
    }
    return owners;
}

/// The tail correction counts excluded pairs too, so it must not see their cut-offs go.
void make_tail_uniform(System& system) {
    Frame in_unit_volume;
    ConstantTerms(system).add_to(in_unit_volume, {.totals = true});
    const Totals& totals = in_unit_volume.totals;
    UniformTail& tail = system.force_field.uniform_tail;
    tail.energy_times_volume = totals.tail_correction - tail.constant_energy;
    tail.virial_times_volume = totals.tail_virial;
    for (PairLayer& layer : system.force_field.pair_layers) {
        layer.has_tail_correction = false;
    }
}

/// Gives a type to each sort of atom that some rules tell apart, and no range to the pairs of them that they cover.
class TypeSplitter {
public:
    TypeSplitter(const Atoms& atoms, const std::vector<Exclusion>& rules, System& system)
        : atoms_(atoms), rules_(rules), force_field_(system.force_field), sorts_(force_field_.type_count) {
        Groups telling = 0;
        Groups by_molecule = 0;
        for (const Exclusion& rule : rules) {
            telling |= rule.kind == Exclusion::Kind::types ? 0 : rule.first | rule.second;
            by_molecule |= goes_by_molecule(rule) ? rule.first : 0;
        }
        for (std::size_t type = 0; type < sorts_.size(); ++type) {
            sorts_[type].old_type = type;
        }
        std::map<std::tuple<std::int32_t, Groups, std::int64_t>, std::int32_t> new_types;
        const std::vector<std::size_t> owners = script_atoms_of(system);
        for (std::size_t atom = 0; atom < owners.size(); ++atom) {
            const std::size_t owner = owners[atom];
            std::int32_t& type = system.types[atom];
            const auto [entry, is_new] = new_types.try_emplace(
                {type, atoms.groups[owner] & telling, atoms.in(owner, by_molecule) ? atoms.molecules[owner] : 0}, type);
            if (is_new) {
                if (sorts_[type].example) {
                    entry->second = static_cast<std::int32_t>(sorts_.size());
                    sorts_.push_back({sorts_[type].old_type});
                }
                sorts_[entry->second].example = owner;
            }
            type = entry->second;
        }
    }

    void rebuild_tables() const {
        for (PairLayer& layer : force_field_.pair_layers) {
            spread(layer.parameters);
            spread(layer.modifier_parameters);
            spread(layer.cutoff, true);
        }
        for (EmbeddingLayer& layer : force_field_.embedding_layers) {
            for (PairColumn* column : {&layer.density_at_i, &layer.density_at_j, &layer.r_phi, &layer.embedding}) {
                spread(*column, false);
            }
            spread(layer.cutoff, true);
        }
        for (ThreeBodyLayer& layer : force_field_.three_body_layers) {
            spread(layer.pair_parameters);
            spread(layer.cutoff, true);
            for (std::size_t type = layer.elements.size(); type < sorts_.size(); ++type) {
                layer.elements.push_back(layer.elements[sorts_[type].old_type]);
            }
        }
        force_field_.type_count = static_cast<int>(sorts_.size());
    }

private:
    struct Sort {
        std::size_t old_type = 0;
        std::optional<std::size_t> example;  ///< One of the script's atoms.
    };

    void spread(PairColumn& column, bool is_cutoff) const {
        std::vector<double> values;
        for (const Sort& a : sorts_) {
            for (const Sort& b : sorts_) {
                const auto covers = [&](const Exclusion& rule) {
                    return rule_covers(rule, atoms_, *a.example, *b.example);
                };
                const bool is_off = is_cutoff && a.example && b.example && std::ranges::any_of(rules_, covers);
                values.push_back(is_off ? 0 : column[a.old_type * force_field_.type_count + b.old_type]);
            }
        }
        column = collapse(std::move(values));
    }

    void spread(std::vector<PairColumn>& columns) const {
        for (PairColumn& column : columns) {
            spread(column, false);
        }
    }

    const Atoms& atoms_;
    const std::vector<Exclusion>& rules_;
    ForceField& force_field_;
    std::vector<Sort> sorts_;
};

/// The number of bonds whose special pairs have no weight, or can be given none.
std::int32_t make_weightless_level(System& system) {
    std::vector<PairLayer>& layers = system.force_field.pair_layers;
    for (std::int32_t level = 0; level < 3; ++level) {
        const auto is_weightless = [&](const PairLayer& layer) {
            return layer.omits_special_pairs || layer.special_scale[level] == 0;
        };
        if (std::ranges::all_of(layers, is_weightless) ||
            std::ranges::count(system.special_pairs.partners, level + 1, &SpecialPartner::bonds_apart) == 0) {
            std::ranges::for_each(layers, [&](PairLayer& layer) { layer.special_scale[level] = 0; });
            return level + 1;
        }
    }
    throw Error(
        "neigh_modify exclude molecule is not supported for this many molecules unless special_bonds has a weight of "
        "zero");
}

/// Makes special pairs without weight of those that rules about molecules cover.
void exclude_pair_by_pair(const World& world, const std::vector<Exclusion>& rules, System& system) {
    const ForceField& force_field = system.force_field;
    const Box box = world.domain.box();
    bool sees_two_images = false;
    for (int axis = 0; axis < 3; ++axis) {
        sees_two_images |= box.periodic[axis] && box.heights()[axis] < 2 * force_field.cutoff();
    }
    if (sees_two_images || !force_field.embedding_layers.empty() || !force_field.three_body_layers.empty() ||
        std::ranges::any_of(force_field.pair_layers, &PairLayer::acts_on_excluded_pairs)) {
        throw Error(
            fmt::format("neigh_modify exclude molecule is not supported for over {} molecules with a many-body or "
                        "damped Coulomb style, or in a box under twice the cut-off",
                        most_typed_molecules));
    }
    const std::int32_t bonds_apart = make_weightless_level(system);
    const Atoms& atoms = world.atoms;
    const std::vector<std::size_t> owners = script_atoms_of(system);
    std::vector<std::vector<SpecialPartner>> partners(owners.size());
    double pair_count = 0;
    for (const Exclusion& rule : rules) {
        std::map<std::int64_t, std::vector<std::int32_t>> sets;
        for (std::int32_t atom = 0; atom < std::ssize(owners); ++atom) {
            if (atoms.in(owners[atom], rule.first)) {
                sets[rule.kind == Exclusion::Kind::within_molecules ? atoms.molecules[owners[atom]] : 0].push_back(
                    atom);
            }
        }
        for (const auto& [molecule, members] : sets) {
            pair_count += static_cast<double>(members.size() * members.size()) / 2;
            if (pair_count > most_excluded_pairs) {
                throw Error(fmt::format("neigh_modify exclude molecule is not supported for over {:g} pairs",
                                        most_excluded_pairs));
            }
            for (const std::int32_t i : members) {
                for (const std::int32_t j : members) {
                    if (i != j && rule_covers(rule, atoms, owners[i], owners[j])) {
                        partners[i].push_back({j, bonds_apart});
                    }
                }
            }
        }
    }
    SpecialPairs pairs{.starts = {0}};
    for (std::size_t atom = 0; atom < partners.size(); ++atom) {
        std::vector<SpecialPartner> own = std::move(partners[atom]);
        std::ranges::copy(system.special_pairs.of(atom), std::back_inserter(own));
        std::ranges::sort(own, {}, &SpecialPartner::atom);
        std::ranges::unique_copy(own, std::back_inserter(pairs.partners), {}, &SpecialPartner::atom);
        pairs.starts.push_back(pairs.partners.size());
    }
    system.special_pairs = pairs.empty() ? SpecialPairs{} : std::move(pairs);
}

bool has_many_molecules(const Atoms& atoms, Groups group) {
    std::set<std::int64_t> molecules;
    for (std::size_t atom = 0; atom < atoms.size() && molecules.size() <= most_typed_molecules; ++atom) {
        if (atoms.in(atom, group)) {
            molecules.insert(atoms.molecules[atom]);
        }
    }
    return molecules.size() > most_typed_molecules;
}

}  // namespace

bool is_excluded(const World& world, std::size_t atom, std::size_t other) {
    return std::ranges::any_of(world.topology.exclusions,
                               [&](const Exclusion& rule) { return rule_covers(rule, world.atoms, atom, other); });
}

void drop_excluded_special_pairs(const World& world, System& system) {
    if (world.topology.exclusions.empty()) {
        return;
    }
    const std::vector<std::size_t> owners = script_atoms_of(system);
    SpecialPairs kept{.starts = {0}};
    for (std::size_t atom = 0; atom < owners.size(); ++atom) {
        std::ranges::copy_if(
            system.special_pairs.of(atom), std::back_inserter(kept.partners),
            [&](const SpecialPartner& partner) { return !is_excluded(world, owners[atom], owners[partner.atom]); });
        kept.starts.push_back(kept.partners.size());
    }
    system.special_pairs = kept.empty() ? SpecialPairs{} : std::move(kept);
}

void apply_exclusions(const World& world, System& system) {
    std::vector<Exclusion> by_pairs;
    std::vector<Exclusion> by_types;
    for (const Exclusion& rule : world.topology.exclusions) {
        (goes_by_molecule(rule) && has_many_molecules(world.atoms, rule.first) ? by_pairs : by_types).push_back(rule);
    }
    if (!by_pairs.empty()) {
        exclude_pair_by_pair(world, by_pairs, system);
    }
    if (!by_types.empty()) {
        make_tail_uniform(system);
        TypeSplitter(world.atoms, by_types, system).rebuild_tables();
    }
}

}  // namespace brisk::lammps
