#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "frontend/lammps/command.h"
#include "frontend/lammps/script/console.h"
#include "frontend/lammps/state/world.h"

namespace brisk::lammps {
namespace {

/// By bins of about ten atoms, and by position within each.
std::vector<std::uint32_t> in_spatial_order(const World& world) {
    const std::vector<Vec3d>& positions = world.atoms.positions;
    Bounds extent = Bounds::nothing();
    std::ranges::for_each(positions, [&](const Vec3d& position) { extent.include(position); });
    const int dimension = world.domain.dimension;
    Vec3d sides = extent.hi - extent.lo;
    double volume = 1;
    for (int axis = 0; axis < dimension; ++axis) {
        sides[axis] += 1e-6 * (sides[axis] > 0 ? sides[axis] : 1);
        volume *= sides[axis];
    }
    const std::size_t bin_count = positions.size() / 10 + 1;
    const double bin = std::pow(volume / static_cast<double>(bin_count), 1.0 / dimension);
    const auto key = [&](std::uint32_t atom) {
        const Vec3d& at = positions[atom];
        const auto bin_along = [&](int axis) {
            return axis < dimension
                       ? std::floor((at[axis] - extent.lo[axis]) / sides[axis] * (std::floor(sides[axis] / bin) + 1))
                       : 0;
        };
        return std::tuple{bin_along(2), bin_along(1), bin_along(0), at.x, at.y, at.z};
    };
    std::vector<std::uint32_t> order(positions.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, key);
    return order;
}

void reset_ids(World& world, Words& words) {
    Atoms& atoms = world.atoms;
    std::vector<std::int64_t> ids(atoms.size());
    std::iota(ids.begin(), ids.end(), 1);
    if (words.accept("sort") && words.yes_no("sort")) {
        std::int64_t next = 1;
        for (const std::uint32_t atom : in_spatial_order(world)) {
            ids[atom] = next++;
        }
    }
    const AtomIndex index(atoms.ids);
    for (BondedTerms* terms : world.topology.lists()) {
        for (std::int64_t& id : terms->atom_ids) {
            id = ids[index.find(id).value()];
        }
    }
    atoms.ids = std::move(ids);
    ++atoms.revision;
}

/// Atoms of a group that bonds join, with that of the lowest ID first.
using Fragment = std::vector<std::uint32_t>;

std::vector<Fragment> find_fragments(const World& world, Groups group) {
    const Atoms& atoms = world.atoms;
    const AtomIndex index(atoms.ids);
    std::vector<std::vector<std::uint32_t>> bonded(atoms.size());
    const BondedTerms& bonds = world.topology.bonds();
    for (std::size_t bond = 0; bond < bonds.size(); ++bond) {
        const std::uint32_t a = index.find(bonds.atoms_of(bond)[0]).value();
        const std::uint32_t b = index.find(bonds.atoms_of(bond)[1]).value();
        bonded[a].push_back(b);
        bonded[b].push_back(a);
    }
    std::vector<bool> is_taken(atoms.size());
    const auto claim = [&](std::uint32_t atom) {
        const bool is_free = atoms.in(atom, group) && !is_taken[atom];
        is_taken[atom] = true;
        return is_free;
    };
    std::vector<Fragment> fragments;
    for (const std::uint32_t first : index.in_order()) {
        if (!claim(first)) {
            continue;
        }
        Fragment& fragment = fragments.emplace_back(Fragment{first});
        for (std::size_t next = 0; next < fragment.size(); ++next) {
            for (const std::uint32_t other : bonded[fragment[next]]) {
                if (claim(other)) {
                    fragment.push_back(other);
                }
            }
        }
    }
    return fragments;
}

void reset_molecules(World& world, Words& words) {
    Atoms& atoms = world.atoms;
    atoms.require("mol");
    const Groups group = world.groups.take(words);
    bool compresses = true;
    bool counts_singles = false;
    std::int64_t offset = -1;
    while (!words.done()) {
        const std::string_view keyword = words.choice("keyword", {"compress", "offset", "single"});
        if (keyword == "offset") {
            offset = words.integer("the offset", -1, Atoms::largest_id / 2);
        } else {
            (keyword == "single" ? counts_singles : compresses) = words.yes_no(keyword);
        }
    }
    std::int64_t last = std::max<std::int64_t>(offset, 0);
    for (std::size_t atom = 0; atom < atoms.size() && offset < 0; ++atom) {
        last = std::max(last, atoms.in(atom, group) ? 0 : atoms.molecules[atom]);
    }
    for (const Fragment& fragment : find_fragments(world, group)) {
        std::int64_t id = 0;
        if (fragment.size() > 1 || counts_singles) {
            id = compresses ? ++last : atoms.ids[fragment.front()];
        }
        for (const std::uint32_t member : fragment) {
            atoms.molecules[member] = id;
        }
    }
}

/// Moves each fragment by whole boxes, so that the middle of its range of images is in the box.
void reset_images(World& world, Words& words) {
    std::vector<Vec3i>& images = world.atoms.images;
    const Groups group = world.groups.take(words);
    world.wrap_atoms();
    for (const Fragment& fragment : find_fragments(world, group)) {
        Bounds extent = Bounds::nothing();
        for (const std::uint32_t atom : fragment) {
            extent.include(vec3_cast<double>(images[atom]));
        }
        const Vec3d middle = 0.5 * (extent.lo + extent.hi);
        for (const std::uint32_t atom : fragment) {
            images[atom] -= vec3_cast<int>(Vec3d{std::floor(middle.x), std::floor(middle.y), std::floor(middle.z)});
        }
    }
}

void reset_atoms(Job& job, Words& words) {
    job.world.require_box();
    const std::string_view what = words.choice("property", {"id", "mol", "image"});
    job.console.write(fmt::format("Resetting atom {} ...\n", what == "id"    ? "IDs"
                                                             : what == "mol" ? "molecule IDs"
                                                                             : "images"));
    (what == "id" ? reset_ids : what == "mol" ? reset_molecules : reset_images)(job.world, words);
}

}  // namespace

CommandTable reset_atoms_commands() { return {{"reset_atoms", reset_atoms}}; }

}  // namespace brisk::lammps
