#pragma once

#include <vector>

#include "frontend/lammps/job.h"
#include "frontend/lammps/state/world.h"

namespace brisk::lammps {

/// A flag for each atom.
using Selection = std::vector<bool>;

template <class Predicate>
Selection select_atoms(const Atoms& atoms, const Predicate& is_chosen) {
    Selection chosen(atoms.size());
    for (std::size_t atom = 0; atom < atoms.size(); ++atom) {
        chosen[atom] = is_chosen(atom);
    }
    return chosen;
}

std::size_t count_of(const Selection& chosen);

/// These take the ID of a group, a region, or an atom-style variable that is not zero for the chosen atoms.
Selection take_group_members(Job& job, Words& words);
Selection take_region_members(Job& job, Words& words);
Selection take_variable_members(Job& job, Words& words);

/// Adds each atom that shares a molecule with a chosen one. Molecule 0 is no molecule.
Selection whole_molecules(const Atoms& atoms, const Selection& chosen);
/// Exactly `wanted` of the chosen atoms, at random.
Selection random_subset(const Selection& chosen, std::size_t wanted, std::int32_t seed);

/// The bit of a group, which is made if it is new.
Groups find_or_add_group(World& world, std::string_view id);

}  // namespace brisk::lammps
