#include <algorithm>
#include <map>

#include "frontend/gromacs/translate/molecule_terms.h"
#include "frontend/gromacs/translate/parts.h"
#include "frontend/gromacs/units.h"
#include "model/column_builder.h"
#include "model/instance_builder.h"
#include "model/torsion_map_builder.h"
#include "physics/bonded/registry.h"

namespace brisk::gromacs {
namespace {

/// Where the copies of a molecule lie.
struct Copies {
    std::size_t first_atom = 0, count = 1, size = 0;
    std::span<const Anchor> anchors;
};

/// Gathers the terms of all molecules into one ListedTerms for each function, form and pair of energy groups.
class Expansion {
public:
    explicit Expansion(const System& system) : system_(system) {}

    /// `terms` must stay where it is until `finish`.
    void add(const MoleculeTerms& terms, const Copies& copies) {
        const FormInstances& source = terms.instances;
        const std::size_t width = info(terms.function).atom_count;
        const bool is_pair = terms.function >= Function::pair && terms.function <= Function::nonbonded_pair;
        std::vector<Target> targets(is_pair ? std::max(square(system_.energy_group_count), 1) : 1);
        for (std::size_t copy = 0; copy < copies.count; ++copy) {
            const auto first = static_cast<std::int32_t>(copies.first_atom + copy * copies.size);
            for (std::size_t term = 0; term < source.size(); ++term) {
                const std::span atoms = std::span(source.atoms).subspan(term * width, width);
                const std::size_t pair = targets.size() > 1 ? group_pair(first + atoms[0], first + atoms[1]) : 0;
                Target& target = targets[pair];
                if (target.terms == nullptr) {
                    target = open(terms, pair);
                }
                for (const std::int32_t atom : atoms) {
                    target.terms->atoms.push_back(first + atom);
                }
                target.terms->rows.push_back(target.first_row + source.rows[term]);
                if (width == 1) {
                    target.terms->anchors.push_back(copies.anchors[copy * copies.size + atoms[0]]);
                }
            }
        }
    }

    void finish(Model& model) {
        for (auto& [key, gathered] : gathered_) {
            const auto [function, form, pair] = key;
            gathered.terms.form = form;
            if (function == Function::nonbonded_pair) {
                gathered.terms.group_pair = pair;
            }
            model.system.listed_terms.push_back(std::move(gathered.terms));
            model.labels.push_back({function, pair});
        }
    }

private:
    struct Gathered {
        ListedTerms terms;
        std::int32_t row_count = 0;
        std::map<const MoleculeTerms*, std::int32_t> first_rows;
    };
    struct Target {
        ListedTerms* terms = nullptr;
        std::int32_t first_row = 0;
    };

    std::size_t group_pair(std::int32_t first, std::int32_t second) const {
        const auto [low, high] = std::minmax(system_.energy_groups[first], system_.energy_groups[second]);
        return low * system_.energy_group_count + high;
    }

    Target open(const MoleculeTerms& terms, std::size_t pair) {
        const FormInstances& source = terms.instances;
        Gathered& gathered = gathered_[{terms.function, source.form, pair}];
        const auto [entry, is_new] = gathered.first_rows.try_emplace(&terms, gathered.row_count);
        if (is_new) {
            std::vector<double>& table = gathered.terms.parameters;
            table.insert(table.end(), source.parameters.begin(), source.parameters.end());
            gathered.row_count += std::ranges::max(source.rows) + 1;
        }
        return {&gathered.terms, entry->second};
    }

    const System& system_;
    std::map<std::tuple<Function, std::size_t, std::size_t>, Gathered> gathered_;
};

/// Only maps in use get their patches, which a back end may have to keep in a small memory.
std::vector<TorsionMap::Parameters<double>> torsion_maps(const Topology& topology, ForceField& force_field) {
    std::vector<TorsionMap::Parameters<double>> maps(topology.cmap_grids.size());
    std::vector<bool> is_built(maps.size());
    const auto build_for = [&](const Interactions& interactions) {
        for (const double number : interactions[Function::cmap].parameters) {
            if (const auto index = static_cast<std::size_t>(number); !is_built[index]) {
                const CmapGrid& grid = topology.cmap_grids[index];
                maps[index] = append_torsion_map(force_field.spline_pieces, grid.energies, grid.size);
                is_built[index] = true;
            }
        }
    };
    for (const MoleculeType& type : topology.molecule_types) {
        build_for(type.interactions);
    }
    build_for(topology.intermolecular);
    return maps;
}

void add_electric_field(const Vec3d& field, System& system) {
    InstanceBuilder builder(form_index<ListedForm, ConstantForce>);
    for (std::int32_t atom = 0; atom < std::ssize(system.charges); ++atom) {
        if (system.charges[atom] != 0) {
            builder.add({&atom, 1}, flatten(ConstantForce::prepare(system.charges[atom] * field)));
        }
    }
    if (FormInstances forces = std::move(builder).finish(); forces.size() > 0) {
        system.listed_terms.push_back({std::move(forces)});
    }
}

}  // namespace

void add_listed_terms(const RunInput& input, Model& model) {
    const Topology& topology = input.topology;
    System& system = model.system;
    const std::vector maps = torsion_maps(topology, system.force_field);
    const auto convert = [&](const Interactions& interactions, std::size_t first_atom) {
        return molecule_terms(interactions, {std::span(system.charges).subspan(first_atom),
                                             system.force_field.coulomb_constant, topology.fudge_qq, maps});
    };

    Expansion expansion(system);
    std::vector<std::optional<std::vector<MoleculeTerms>>> by_type(topology.molecule_types.size());
    std::size_t first_atom = 0;
    for (const MoleculeBlock& block : topology.blocks) {
        const MoleculeType& type = topology.molecule_types[block.type];
        if (block.count == 0) {
            continue;
        }
        if (!by_type[block.type]) {
            by_type[block.type] = convert(type.interactions, first_atom);
        }
        for (const MoleculeTerms& terms : *by_type[block.type]) {
            expansion.add(terms, {first_atom, block.count, type.atoms.size(), block.anchors});
        }
        first_atom += block.count * type.atoms.size();
    }
    const std::vector intermolecular = convert(topology.intermolecular, 0);
    for (const MoleculeTerms& terms : intermolecular) {
        expansion.add(terms, {});
    }
    expansion.finish(model);

    if (input.parameters.electric_field != Vec3d{}) {
        add_electric_field(volt * input.parameters.electric_field, system);
    }
}

}  // namespace brisk::gromacs
