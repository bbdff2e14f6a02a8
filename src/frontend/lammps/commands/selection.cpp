#include "frontend/lammps/commands/selection.h"

#include <algorithm>
#include <unordered_set>

#include "frontend/lammps/commands/per_atom_values.h"
#include "frontend/lammps/formula/compiled_region.h"
#include "frontend/lammps/formula/formula.h"
#include "frontend/lammps/state/random.h"

namespace brisk::lammps {

std::size_t count_of(const Selection& chosen) { return std::count(chosen.begin(), chosen.end(), true); }

Selection take_group_members(Job& job, Words& words) {
    const Groups group = job.world.groups.take(words);
    return select_atoms(job.world.atoms, [&](std::size_t atom) { return job.world.atoms.in(atom, group); });
}

Selection take_region_members(Job& job, Words& words) {
    const Atoms& atoms = job.world.atoms;
    const Region region = take_region(job, words);
    return select_atoms(atoms, [&](std::size_t atom) { return region.contains(atoms.positions[atom]); });
}

Selection take_variable_members(Job& job, Words& words) {
    const Quantity test = compile_formula({job, Shape::per_atom}, "v_" + std::string(words.word("the variable")));
    if (test.shape != Shape::per_atom) {
        words.fail("this variable must have the style atom");
    }
    const std::vector<double> values = values_now(job, test);
    return select_atoms(job.world.atoms, [&](std::size_t atom) { return values[atom] != 0; });
}

Selection whole_molecules(const Atoms& atoms, const Selection& chosen) {
    atoms.require("mol");
    std::unordered_set<std::int64_t> molecules;
    for (std::size_t atom = 0; atom < atoms.size(); ++atom) {
        if (chosen[atom] && atoms.molecules[atom] != 0) {
            molecules.insert(atoms.molecules[atom]);
        }
    }
    return select_atoms(atoms,
                        [&](std::size_t atom) { return chosen[atom] || molecules.contains(atoms.molecules[atom]); });
}

Selection random_subset(const Selection& chosen, std::size_t wanted, std::int32_t seed) {
    const std::vector<bool> marks = Marsaglia(seed).subset(wanted, count_of(chosen));
    Selection subset(chosen.size());
    for (std::size_t atom = 0, next = 0; atom < chosen.size(); ++atom) {
        subset[atom] = chosen[atom] && marks[next++];
    }
    return subset;
}

Groups find_or_add_group(World& world, std::string_view id) {
    if (const Groups* const known = world.groups.find(id)) {
        return *known;
    }
    Groups used = 0;
    for (const Groups group : world.groups) {
        used |= group;
    }
    const Groups lowest_free = ~used & (used + 1);
    if (lowest_free == 0) {
        throw Error("there are 32 groups already; free one with: group ID delete");
    }
    world.groups.set(id, lowest_free);
    return lowest_free;
}

}  // namespace brisk::lammps
