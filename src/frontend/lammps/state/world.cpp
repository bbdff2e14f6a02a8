#include "frontend/lammps/state/world.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/text.h"

namespace brisk::lammps {
namespace {

void drop_broken_terms(BondedTerms& terms, const AtomIndex& index) {
    std::size_t kept = 0;
    for (std::size_t term = 0; term < terms.size(); ++term) {
        const auto ids = terms.atoms_of(term);
        if (std::ranges::all_of(ids, [&](std::int64_t id) { return index.find(id).has_value(); })) {
            for (std::size_t slot = 0; slot < terms.arity; ++slot) {
                terms.atom_ids[kept * terms.arity + slot] = ids[slot];
            }
            terms.types[kept++] = terms.types[term];
        }
    }
    terms.types.resize(kept);
    terms.atom_ids.resize(kept * terms.arity);
}

}  // namespace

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
        for (BondedTerms& terms : topology.kinds) {
            drop_broken_terms(terms, index);
        }
    }
}

int take_type(Words& words, int count, std::string_view what) {
    return static_cast<int>(words.integer(what, 1, count)) - 1;
}

std::optional<IntegerRange> parse_range(std::string_view text, std::int64_t least, std::int64_t most) {
    const std::size_t star = text.find('*');
    const auto first = star == 0 ? least : parse_integer(text.substr(0, star));
    const auto last = text.ends_with('*') && star + 1 == text.size() ? most : parse_integer(text.substr(star + 1));
    if (!first || !last || *first < least || *last > most || *first > *last) {
        return std::nullopt;
    }
    return IntegerRange{*first, *last};
}

IntegerRange take_range(Words& words, std::string_view what, std::int64_t least, std::int64_t most) {
    if (words.peek().find('*') == std::string_view::npos) {
        const std::int64_t only = words.integer(what, least, most);
        return {only, only};
    }
    const std::string_view text = words.word(what);
    const std::optional<IntegerRange> range = parse_range(text, least, most);
    if (!range) {
        words.fail(fmt::format("{} must be a rising range within {} to {}, but is \"{}\"", what, least, most, text),
                   "write n, *, *n, n* or m*n");
    }
    return *range;
}

TypeRange take_types(Words& words, int count, std::string_view what) {
    const auto [first, last] = take_range(words, what, 1, count);
    return {static_cast<int>(first) - 1, static_cast<int>(last) - 1};
}

double take_fraction(Words& words) {
    const double fraction = words.real("the fraction");
    if (fraction < 0 || fraction > 1) {
        words.fail("the fraction must be from 0 to 1");
    }
    return fraction;
}

int take_axis(Words& words) { return words.choice("axis", {"x", "y", "z"})[0] - 'x'; }

Vec3d take_vector(Words& words, std::string_view what) {
    return {words.real(what), words.real(what), words.real(what)};
}

Vec3d take_direction(Words& words) {
    const Vec3d direction = take_vector(words, "a component of the axis");
    if (squared_length(direction) == 0) {
        words.fail("the axis cannot be zero");
    }
    return 1 / std::sqrt(squared_length(direction)) * direction;
}

Vec3d rotated(const Vec3d& vector, const Vec3d& axis, double angle) {
    const Vec3d along = dot(vector, axis) * axis, across = vector - along;
    return along + std::cos(angle) * across + std::sin(angle) * cross(axis, across);
}

Vec3d take_length_scale(Words& words, const World& world) {
    return words.choice("kind of units", {"lattice", "box"}) == "box" ? Vec3d{1, 1, 1} : world.lattice.spacing;
}

}  // namespace brisk::lammps
