// The commands create_bonds and delete_bonds.

#include <fmt/core.h>

#include <algorithm>

#include "frontend/lammps/arguments.h"
#include "frontend/lammps/command.h"
#include "frontend/lammps/pair/pair_settings.h"
#include "frontend/lammps/run/exclusions.h"
#include "frontend/lammps/run/special_pairs.h"
#include "frontend/lammps/script/console.h"
#include "frontend/lammps/state/proximity_grid.h"

namespace brisk::lammps {
namespace {

void bond_by_distance(Job& job, Words& words) {
    World& world = job.world;
    const Atoms& atoms = world.atoms;
    BondedTerms& bonds = world.topology.kinds[0];
    const Groups first = world.groups.take(words);
    const Groups second = world.groups.take(words);
    const int type = take_type(words, bonds);
    const double shortest = words.non_negative("the least distance");
    const double longest = words.positive("the greatest distance");
    if (longest < shortest) {
        words.fail("the greatest distance is below the least");
    }
    const SpecialWeights& weights = world.topology.special;
    if (weights.van_der_waals[0] != 0 || weights.coulomb[0] != 0) {
        throw Error("the style many needs special_bonds with 1-2 weights of zero");
    }
    world.settle_atoms();
    const Box box = world.domain.box();
    const SpecialPairs special = find_special_pairs(world);
    // LAMMPS chooses among the pairs of its list, which keeps those without weight only for a long-range sum.
    const bool lists_special = job.pair.long_range.is_on();
    ProximityGrid grid(box, longest * (1 + 1e-12));
    const std::size_t before = bonds.size();
    for (std::size_t atom = 0; atom < atoms.size(); ++atom) {
        const Vec3d& position = atoms.positions[atom];
        for (const std::uint32_t other : grid.near(position)) {
            const int weightless = weightless_bonds_apart(special, weights, atom, other);
            if (((atoms.in(atom, first) && atoms.in(other, second)) ||
                 (atoms.in(other, first) && atoms.in(atom, second))) &&
                squared_length(box.shortest_image(position - atoms.positions[other])) >= shortest * shortest &&
                (weightless == 0 || (weightless > 1 && lists_special)) && !is_excluded(world, atom, other)) {
                const auto [low, high] = std::minmax(atoms.ids[atom], atoms.ids[other]);
                bonds.add(type, std::array{low, high});
            }
        }
        grid.add(position);
    }
    job.console.write(fmt::format("Added {} bonds, new total = {}\n", bonds.size() - before, bonds.size()));
}

void add_one_term(const Atoms& atoms, Words& words, BondedTerms& terms) {
    const int type = take_type(words, terms);
    std::vector<std::int64_t> ids;
    while (ids.size() < terms.arity) {
        const std::int64_t id = words.integer("an atom ID", 1);
        if (std::ranges::find(atoms.ids, id) == atoms.ids.end()) {
            words.fail("no atom has this ID");
        }
        if (std::ranges::count(ids, id) > 0) {
            words.fail("the line names this atom twice");
        }
        ids.push_back(id);
    }
    terms.add(type, ids);
}

void create_bonds(Job& job, Words& words) {
    World& world = job.world;
    world.require_box();
    world.require_bonded_kind(0);
    const std::string_view style =
        words.choice("style", {"many", "single/bond", "single/angle", "single/dihedral", "single/improper"});
    if (style == "many") {
        bond_by_distance(job, words);
    }
    for (BondedTerms& terms : world.topology.kinds) {
        if (style.ends_with(terms.name)) {
            add_one_term(world.atoms, words, terms);
        }
    }
    // "special no" only saves time for a later command, which then makes the pairs.
    if (!words.accept("special") || words.yes_no("special")) {
        world.topology.renew_special_pairs();
    }
}

struct BondDeletion {
    Groups group;
    std::string_view style;
    TypeRange types{};
    bool needs_one_member = false, undoes = false, removes = false, renews_special = false;

    static BondDeletion take(const World& world, Words& words) {
        BondDeletion request{world.groups.take(words), words.choice("style", {"multi", "atom", "bond", "angle",
                                                                              "dihedral", "improper", "stats"})};
        if (request.style == "atom") {
            request.types = take_types(words, world);
        }
        for (const BondedTerms& terms : world.topology.kinds) {
            if (request.style == terms.name) {
                request.types = take_types(words, terms);
            }
        }
        while (!words.done()) {
            const std::string_view keyword = words.choice("keyword", {"any", "undo", "remove", "special"});
            request.needs_one_member |= keyword == "any";
            request.undoes |= keyword == "undo";
            request.removes |= keyword == "remove";
            request.renews_special |= keyword == "special";
        }
        return request;
    }

    void apply(World& world, BondedTerms& terms) const {
        const Atoms& atoms = world.atoms;
        const AtomIndex index(atoms.ids);
        const auto is_named = [&](int type) { return type >= types.first && type <= types.last; };
        const auto has_named_type = [&](std::int64_t id) { return is_named(atoms.types[index.find(id).value()]); };
        const auto is_member = [&](std::int64_t id) { return atoms.in(index.find(id).value(), group); };
        const auto is_in_group = [&](std::size_t term) {
            return needs_one_member ? std::ranges::any_of(terms.atoms_of(term), is_member)
                                    : std::ranges::all_of(terms.atoms_of(term), is_member);
        };
        terms.switched_off.resize(terms.size());
        for (std::size_t term = 0; term < terms.size(); ++term) {
            if (is_in_group(term) && (style == "multi" || (style == terms.name && is_named(terms.types[term])) ||
                                      (style == "atom" && std::ranges::any_of(terms.atoms_of(term), has_named_type)))) {
                terms.switched_off[term] = !undoes;
            }
        }
        terms.erase_if([&](std::size_t term) {
            const bool goes = removes && terms.is_off(term) && is_in_group(term);
            if (goes && terms.name == "bond") {
                world.topology.former_bonds.add(terms.types[term], terms.atoms_of(term));
            }
            return goes;
        });
    }
};

void delete_bonds(Job& job, Words& words) {
    World& world = job.world;
    world.require_box();
    world.require_bonded_kind(0);
    const BondDeletion request = BondDeletion::take(world, words);
    job.console.write("Deleting bonds ...\n");
    for (BondedTerms& terms : std::span(world.topology.kinds).first(world.atoms.style.bonded_kinds)) {
        request.apply(world, terms);
        const std::size_t off = std::count(terms.switched_off.begin(), terms.switched_off.end(), true);
        job.console.write(fmt::format("  {} total {}s, {} turned on, {} turned off\n", terms.size(), terms.name,
                                      terms.size() - off, off));
    }
    if (request.renews_special) {
        world.topology.renew_special_pairs();
    }
}

}  // namespace

CommandTable edit_bonds_commands() { return {{"create_bonds", create_bonds}, {"delete_bonds", delete_bonds}}; }

}  // namespace brisk::lammps
