#include <numeric>

#include "frontend/gromacs/translate/parts.h"

namespace brisk::gromacs {
namespace {

void add_constraints(const Interactions& interactions, std::int32_t first, std::vector<Constraint>& constraints) {
    for (const Function function : {Function::constraint, Function::unbonded_constraint, Function::settle}) {
        const Terms& terms = interactions[function];
        for (std::size_t term = 0; term < terms.size(); ++term) {
            const std::span atoms = terms.atoms_of(term);
            const std::span lengths = terms.parameters_of(term);
            constraints.push_back({first + atoms[0], first + atoms[1], lengths[0]});
            if (function == Function::settle) {
                constraints.push_back({first + atoms[0], first + atoms[2], lengths[0]});
                constraints.push_back({first + atoms[1], first + atoms[2], lengths[1]});
            }
        }
    }
}

SpecialPairs expand_exclusions(const Topology& topology) {
    std::size_t count = 0;
    for (const MoleculeBlock& block : topology.blocks) {
        for (const auto& partners : topology.molecule_types[block.type].exclusions) {
            count += block.count * partners.size();
        }
    }
    SpecialPairs pairs;
    if (count == 0) {
        return pairs;
    }
    pairs.partners.reserve(count);
    pairs.starts.reserve(topology.atom_count() + 1);
    pairs.starts.push_back(0);
    topology.for_each_molecule([&](const MoleculeType& type, std::size_t first) {
        for (const auto& partners : type.exclusions) {
            for (const std::int32_t partner : partners) {
                pairs.partners.push_back({static_cast<std::int32_t>(first) + partner, 1});
            }
            pairs.starts.push_back(pairs.partners.size());
        }
    });
    return pairs;
}

std::vector<GroupMask> group_masks(const RunInput& input, std::size_t atom_count) {
    std::vector<GroupMask> of_freeze_group;
    for (const std::array<bool, 3>& is_frozen : input.parameters.freezedim) {
        GroupMask& mask = of_freeze_group.emplace_back(all_atoms);
        for (int axis = 0; axis < 3; ++axis) {
            mask |= is_frozen[axis] ? frozen_group(axis) : 0;
        }
    }
    std::vector<GroupMask> masks(atom_count);
    for (std::size_t atom = 0; atom < atom_count; ++atom) {
        masks[atom] = of_freeze_group[input.groups.freeze[atom]];
    }
    return masks;
}

}  // namespace

System expand_atoms(const RunInput& input) {
    const Topology& topology = input.topology;
    const std::size_t count = topology.atom_count();
    System system{.ids = std::vector<std::int64_t>(count),
                  .types = std::vector<std::int32_t>(count),
                  .masses = std::vector<double>(count),
                  .charges = std::vector<double>(count),
                  .groups = group_masks(input, count),
                  .special_pairs = expand_exclusions(topology)};
    std::iota(system.ids.begin(), system.ids.end(), 1);
    topology.for_each_molecule([&](const MoleculeType& type, std::size_t first) {
        add_constraints(type.interactions, static_cast<std::int32_t>(first), system.constraints);
        for (const Atom& atom : type.atoms) {
            system.types[first] = atom.type;
            system.masses[first] = atom.is_site ? 0 : atom.mass;
            system.charges[first++] = atom.charge;
        }
    });
    add_constraints(topology.intermolecular, 0, system.constraints);

    if (const Partition& groups = input.groups.energy; groups.names.size() > 1) {
        system.energy_group_count = static_cast<int>(groups.names.size());
        system.energy_groups = groups.of_atom;
        system.energy_groups.resize(count);
    }
    return system;
}

}  // namespace brisk::gromacs
