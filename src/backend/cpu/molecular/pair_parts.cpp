#include "backend/cpu/molecular/pair_parts.h"

#include <algorithm>
#include <functional>
#include <map>

#include "backend/cpu/molecular/list_lives.h"
#include "backend/cpu/rank.h"
#include "model/column_builder.h"
#include "plan/inert_types.h"

namespace brisk::cpu {
namespace {

// The costs of a pair with its share of the lists, in any unit.
constexpr double cost_of_either = 2;
constexpr double cost_of_both = 3;

struct Kinds {
    bool van_der_waals, coulomb;

    bool has(const PairLayer& layer) const { return layer.acts_on_charges() ? coulomb : van_der_waals; }
    bool has(const Mesh& mesh) const { return mesh.part == Mesh::Part::coulomb ? coulomb : van_der_waals; }
};

bool has_many_body_layers(const ForceField& force_field) {
    return !force_field.embedding_layers.empty() || !force_field.three_body_layers.empty();
}

std::vector<std::int32_t> atoms_that_feel(const System& system, Kinds kinds) {
    const std::vector<bool> inert = inert_types(system.force_field);
    const bool charges_act =
        kinds.coulomb && std::ranges::any_of(system.force_field.pair_layers, &PairLayer::acts_on_charges);
    std::vector<bool> feels(system.atom_count());
    for (std::size_t atom = 0; atom < feels.size(); ++atom) {
        feels[atom] = (kinds.van_der_waals && !inert[system.types[atom]]) || (charges_act && system.charges[atom] != 0);
    }
    for (const Mesh& mesh : system.meshes) {
        for (std::size_t atom = 0; kinds.has(mesh) && atom < feels.size(); ++atom) {
            feels[atom] = feels[atom] || mesh.strengths[atom] != 0;
        }
    }
    std::vector<std::int32_t> atoms;
    for (std::size_t atom = 0; atom < feels.size(); ++atom) {
        if (feels[atom]) {
            atoms.push_back(static_cast<std::int32_t>(atom));
        }
    }
    return atoms;
}

double pair_count(const System& system, Kinds kinds) {
    double cutoff = 0;
    for (const PairLayer& layer : system.force_field.pair_layers) {
        cutoff = std::max(cutoff, kinds.has(layer) ? std::ranges::max(layer.cutoff.values) : 0);
    }
    const auto atoms = static_cast<double>(atoms_that_feel(system, kinds).size());
    return square(atoms) * cube(cutoff + reach_of_clusters * system.force_field.cutoff());
}

SpecialPairs special_pairs_among(const System& system, const std::vector<std::int32_t>& atoms) {
    std::vector<std::int32_t> new_index(system.atom_count(), -1);
    for (std::size_t index = 0; index < atoms.size(); ++index) {
        new_index[atoms[index]] = static_cast<std::int32_t>(index);
    }
    SpecialPairs picked{.starts = {0}};
    for (const std::int32_t atom : atoms) {
        for (const SpecialPartner& partner : system.special_pairs.of(atom)) {
            if (new_index[partner.atom] >= 0) {
                picked.partners.push_back({new_index[partner.atom], partner.bonds_apart});
            }
        }
        picked.starts.push_back(picked.partners.size());
    }
    return picked.empty() ? SpecialPairs{} : picked;
}

std::vector<PairColumn*> varying_columns(ForceField& force_field) {
    std::vector<PairColumn*> columns;
    for (PairLayer& layer : force_field.pair_layers) {
        for (auto* parameters : {&layer.parameters, &layer.modifier_parameters}) {
            std::ranges::for_each(*parameters, [&](PairColumn& column) { columns.push_back(&column); });
        }
        columns.push_back(&layer.cutoff);
    }
    std::erase_if(columns, [](const PairColumn* column) { return column->is_uniform(); });
    return columns;
}

/// Leaves one type for each kind of row that the atoms have.
void merge_types(System& system) {
    const std::size_t old_count = system.force_field.type_count;
    const std::vector<PairColumn*> columns = varying_columns(system.force_field);
    std::map<std::size_t, std::int32_t> new_types;
    for (const std::int32_t type : system.types) {
        new_types.try_emplace(type);
    }
    std::map<std::vector<double>, std::int32_t> by_row;
    std::vector<std::size_t> kept;
    for (auto& [type, new_type] : new_types) {
        std::vector<double> row;
        for (const PairColumn* column : columns) {
            for (const auto& other : new_types) {
                row.push_back((*column)[type * old_count + other.first]);
            }
        }
        const auto [entry, is_new] = by_row.try_emplace(std::move(row), kept.size());
        new_type = entry->second;
        if (is_new) {
            kept.push_back(type);
        }
    }
    for (PairColumn* column : columns) {
        std::vector<double> values(square(kept.size()));
        for (std::size_t pair = 0; pair < values.size(); ++pair) {
            values[pair] = (*column)[kept[pair / kept.size()] * old_count + kept[pair % kept.size()]];
        }
        *column = collapse(std::move(values));
    }
    std::ranges::for_each(system.types, [&](std::int32_t& type) { type = new_types[type]; });
    system.force_field.type_count = static_cast<int>(kept.size());
}

void add_part(const System& system, const Team& team, Kinds kinds, std::vector<PairPart>& parts) {
    std::vector<std::int32_t> atoms = atoms_that_feel(system, kinds);
    if (sum_over_ranks(team, static_cast<double>(atoms.size())) == 0) {
        return;
    }
    PairPart& part = parts.emplace_back();
    part.system = {.types = pick(system.types, atoms),
                   .masses = pick(system.masses, atoms),
                   .charges = kinds.coulomb ? pick(system.charges, atoms) : std::vector<double>{},
                   .groups = pick(system.groups, atoms),
                   .special_pairs = special_pairs_among(system, atoms),
                   .force_field = system.force_field,
                   .energy_group_count = system.energy_group_count,
                   .energy_groups = pick(system.energy_groups, atoms)};
    for (std::size_t index = 0; team.rank() != nullptr && index < atoms.size(); ++index) {
        part.duties.push_back(team.rank()->ghosts().duties()[atoms[index]]);
    }
    part.atoms = std::move(atoms);
    std::erase_if(part.system.force_field.pair_layers, [&](const PairLayer& layer) { return !kinds.has(layer); });
    if (!has_many_body_layers(system.force_field) && !part.atoms.empty()) {
        merge_types(part.system);
    }
    for (std::size_t mesh = 0; mesh < system.meshes.size(); ++mesh) {
        if (kinds.has(system.meshes[mesh])) {
            part.meshes.push_back(mesh);
        }
    }
}

/// A centre needs all of its neighbours, whichever rank takes their pairs.
void set_three_body_layers_apart(std::vector<PairPart>& parts) {
    PairPart centres = parts.front();
    centres.meshes.clear();
    centres.system.force_field.pair_layers.clear();
    centres.system.force_field.embedding_layers.clear();
    std::ranges::replace_if(centres.duties, std::not_fn(domain::is_own), domain::Duty::ghost_taken);
    parts.front().system.force_field.three_body_layers.clear();
    if (parts.front().system.force_field.cutoff() == 0 && parts.front().meshes.empty()) {
        parts.clear();
    }
    parts.push_back(std::move(centres));
}

}  // namespace

std::vector<PairPart> split_pair_work(const System& system, const Team& team) {
    constexpr Kinds van_der_waals{true, false}, coulomb{false, true}, both{true, true};
    const auto pairs = [&](Kinds kinds) { return sum_over_ranks(team, pair_count(system, kinds)); };
    std::vector<PairPart> parts;
    if (!has_many_body_layers(system.force_field) &&
        cost_of_either * (pairs(van_der_waals) + pairs(coulomb)) < cost_of_both * pairs(both)) {
        add_part(system, team, coulomb, parts);
        add_part(system, team, van_der_waals, parts);
    } else {
        add_part(system, team, both, parts);
    }
    if (team.rank() != nullptr && !parts.empty() && !system.force_field.three_body_layers.empty()) {
        set_three_body_layers_apart(parts);
    }
    return parts;
}

}  // namespace brisk::cpu
