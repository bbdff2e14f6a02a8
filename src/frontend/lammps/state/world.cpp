#include "frontend/lammps/state/world.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/error.h"

namespace brisk::lammps {

void World::require_box() const {
    if (!domain.exists) {
        throw Error("there is no box yet; put this after create_box or read_data");
    }
}

void World::require_no_box() const {
    if (domain.exists) {
        throw Error("the box exists already; put this before create_box or read_data, or start over with clear");
    }
}

void World::require_masses() const {
    if (const auto unset = std::ranges::find(masses, 0.0); unset != masses.end()) {
        throw Error(
            fmt::format("atom type {} has no mass; set it with the mass command first", unset - masses.begin() + 1));
    }
}

void World::require_bonded_kind(std::size_t kind) const {
    if (kind >= atoms.style.bonded_kinds) {
        throw Error(fmt::format("atom_style {} has no {}s", atoms.style.name, topology.kinds[kind].name));
    }
}

void World::wrap_atoms() {
    for (std::size_t atom = 0; atom < atoms.size(); ++atom) {
        domain.wrap(atoms.positions[atom], atoms.images[atom]);
    }
}

void World::settle_atoms() {
    wrap_atoms();
    domain.shrink_wrap(atoms.positions);
}

void World::remove_atoms(std::vector<bool> doomed) {
    std::vector<std::uint32_t> order(atoms.size());
    std::iota(order.begin(), order.end(), 0);
    for (std::size_t place = 0; place < order.size();) {
        if (doomed[order[place]]) {
            order[place] = order.back();
            order.pop_back();
        } else {
            ++place;
        }
    }
    atoms.select(order);
    if (atoms.style.is_molecular()) {
        const AtomIndex index(atoms.ids);
        const auto is_gone = [&](std::int64_t id) { return !index.find(id); };
        for (BondedTerms* terms : topology.lists()) {
            terms->erase_if([&](std::size_t term) { return std::ranges::any_of(terms->atoms_of(term), is_gone); });
        }
    }
}

}  // namespace brisk::lammps
