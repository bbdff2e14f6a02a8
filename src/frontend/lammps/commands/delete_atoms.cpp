#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "frontend/lammps/arguments.h"
#include "frontend/lammps/command.h"
#include "frontend/lammps/commands/selection.h"
#include "frontend/lammps/formula/compiled_region.h"
#include "frontend/lammps/run/exclusions.h"
#include "frontend/lammps/run/special_pairs.h"
#include "frontend/lammps/script/console.h"
#include "frontend/lammps/state/proximity_grid.h"
#include "frontend/lammps/state/random.h"

namespace brisk::lammps {
namespace {

Selection take_overlapping(Job& job, Words& words) {
    World& world = job.world;
    const Atoms& atoms = world.atoms;
    const double reach = words.positive("the cut-off");
    const Groups first = world.groups.take(words), second = world.groups.take(words);
    world.settle_atoms();
    const SpecialPairs special = find_special_pairs(world);
    ProximityGrid grid(world.domain.box(), reach);
    for (const Vec3d& position : atoms.positions) {
        grid.add(position);
    }

    Selection doomed(atoms.size());
    for (std::size_t atom = 0; atom < atoms.size(); ++atom) {
        const auto displaces_it = [&](std::size_t other) {
            if (other == atom || !atoms.in(other, second) ||
                weightless_bonds_apart(special, world.topology.special, atom, other) > 0 ||
                is_excluded(world, atom, other)) {
                return false;
            }
            // Across a periodic face LAMMPS goes by ID, and not by who is left. The same rule deletes the same atoms.
            if (squared_length(atoms.positions[atom] - atoms.positions[other]) >= reach * reach) {
                return !(atoms.in(atom, second) && atoms.in(other, first) && atoms.ids[atom] > atoms.ids[other]);
            }
            return !doomed[other];
        };
        doomed[atom] = atoms.in(atom, first) && std::ranges::any_of(grid.near(atoms.positions[atom]), displaces_it);
    }
    return doomed;
}

Selection take_random(Job& job, Words& words) {
    const World& world = job.world;
    const bool by_fraction = words.choice("kind of amount", {"fraction", "count"}) == "fraction";
    const double amount =
        by_fraction ? take_fraction(words) : static_cast<double>(words.integer("the count", 0, Atoms::most));
    const bool exact = words.yes_no("exactness");
    const Groups group = world.groups.take(words);
    const Region region = words.accept("NULL") ? Region{} : take_region(job, words);
    const std::int32_t seed = take_seed(words, Marsaglia::largest_seed);

    const Atoms& atoms = world.atoms;
    const Selection eligible = select_atoms(
        atoms, [&](std::size_t atom) { return atoms.in(atom, group) && region.contains(atoms.positions[atom]); });
    if (by_fraction && !exact) {
        Marsaglia random(seed);
        return select_atoms(atoms, [&](std::size_t atom) { return eligible[atom] && random.uniform() <= amount; });
    }
    const std::size_t available = count_of(eligible);
    const auto wanted = static_cast<std::size_t>(by_fraction ? amount * static_cast<double>(available) : amount);
    if (wanted > available) {
        const std::string problem = fmt::format("only {} of the {} atoms can be deleted", available, wanted);
        exact ? throw Error(problem) : job.console.warn(problem);
    }
    return random_subset(eligible, std::min(wanted, available), seed);
}

struct DeleteStyle {
    std::string_view name;
    Selection (*take)(Job&, Words&);
};

constexpr DeleteStyle delete_styles[] = {{"group", take_group_members},
                                         {"overlap", take_overlapping},
                                         {"random", take_random},
                                         {"region", take_region_members},
                                         {"variable", take_variable_members}};

void refuse_broken_terms(const World& world, const Selection& doomed) {
    const AtomIndex index(world.atoms.ids);
    for (const BondedTerms& terms : world.topology.kinds) {
        for (std::size_t term = 0; term < terms.size(); ++term) {
            const auto ids = terms.atoms_of(term);
            const auto gone =
                std::ranges::count_if(ids, [&](std::int64_t id) { return doomed[index.find(id).value()]; });
            if (gone > 0 && gone < std::ssize(ids)) {
                throw Error(
                    fmt::format("this would delete part of the {} from atom {} to atom {}; add \"bond yes\" to "
                                "delete such terms, or \"mol yes\" to delete whole molecules",
                                terms.name, ids.front(), ids.back()));
            }
        }
    }
}

void delete_atoms(Job& job, Words& words) {
    World& world = job.world;
    world.require_box();
    Selection doomed = words.entry("style", delete_styles).take(job, words);
    bool compresses = true, cuts_bonds = false, whole = false;
    while (!words.done()) {
        const std::string_view keyword = words.choice("keyword", {"compress", "bond", "mol"});
        (keyword == "compress" ? compresses : keyword == "bond" ? cuts_bonds : whole) = words.yes_no(keyword);
    }
    Atoms& atoms = world.atoms;
    if (whole) {
        doomed = whole_molecules(atoms, doomed);
    }
    if (atoms.style.is_molecular() && !cuts_bonds) {
        refuse_broken_terms(world, doomed);
    }
    std::array<std::size_t, 4> terms_before{};
    std::ranges::transform(world.topology.kinds, terms_before.begin(), &BondedTerms::size);
    world.remove_atoms(doomed);
    if (compresses && !atoms.style.is_molecular()) {
        std::iota(atoms.ids.begin(), atoms.ids.end(), 1);
    }
    job.console.write(fmt::format("Deleted {} atoms, new total = {}\n", count_of(doomed), atoms.size()));
    for (std::size_t kind = 0; kind < terms_before.size(); ++kind) {
        const BondedTerms& terms = world.topology.kinds[kind];
        if (terms_before[kind] > 0 && (cuts_bonds || whole)) {
            job.console.write(fmt::format("Deleted {} {}s, new total = {}\n", terms_before[kind] - terms.size(),
                                          terms.name, terms.size()));
        }
    }
}

}  // namespace

CommandTable delete_commands() { return {{"delete_atoms", delete_atoms, {1, names_in<delete_styles>}}}; }

}  // namespace brisk::lammps
