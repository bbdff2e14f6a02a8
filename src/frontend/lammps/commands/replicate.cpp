#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "frontend/lammps/command.h"
#include "frontend/lammps/script/console.h"
#include "frontend/lammps/state/geometry.h"
#include "frontend/lammps/state/world.h"

namespace brisk::lammps {
namespace {

/// Copies are stored with z varying fastest, but take their IDs with x fastest, as in LAMMPS.
struct Copy {
    Vec3i place;
    std::int64_t number;
};

/// The places repeat periodically.
std::int64_t copy_number(const Vec3i& place, const Vec3i& counts) {
    const auto along = [&](int axis) -> std::int64_t {
        return (place[axis] % counts[axis] + counts[axis]) % counts[axis];
    };
    return (along(2) * counts.y + along(1)) * counts.x + along(0);
}

std::vector<Copy> copies_of(const Vec3i& counts) {
    std::vector<Copy> copies;
    for (int i = 0; i < counts.x; ++i) {
        for (int j = 0; j < counts.y; ++j) {
            for (int k = 0; k < counts.z; ++k) {
                copies.push_back({{i, j, k}, copy_number({i, j, k}, counts)});
            }
        }
    }
    return copies;
}

void enlarge(Domain& domain, const Vec3i& counts) {
    domain.hi = domain.lo + scaled(vec3_cast<double>(counts), domain.hi - domain.lo);
    domain.xy *= counts.y;
    domain.xz *= counts.z;
    domain.yz *= counts.z;
    domain.establish();
}

void replicate_atoms(Atoms& atoms, const Box& old_box, const std::vector<Copy>& copies, std::int64_t id_stride) {
    const std::size_t count = atoms.size();
    const std::int64_t molecule_stride = atoms.molecules.empty() ? 0 : std::ranges::max(atoms.molecules);
    std::vector<std::uint32_t> originals(count * copies.size());
    for (std::size_t atom = 0; atom < originals.size(); ++atom) {
        originals[atom] = atom % count;
    }
    atoms.select(originals);
    for (std::size_t atom = 0; atom < atoms.size(); ++atom) {
        const Copy& copy = copies[atom / count];
        // Unwrapping keeps a molecule that crosses a face in one piece.
        atoms.positions[atom] =
            old_box.unwrapped(atoms.positions[atom], atoms.images[atom]) + old_box.span(vec3_cast<double>(copy.place));
        atoms.images[atom] = {};
        atoms.ids[atom] += copy.number * id_stride;
        if (molecule_stride > 0 && atoms.molecules[atom] > 0) {
            atoms.molecules[atom] += copy.number * molecule_stride;
        }
    }
}

/// For each atom of each term, the boxes from the term's first atom to the image that takes part.
std::vector<Vec3i> crossings_of(const World& world, const BondedTerms& terms) {
    const Box box = world.domain.box();
    const AtomIndex index(world.atoms.ids);
    const auto position_in = [&](std::size_t slot) {
        return world.atoms.positions[index.find(terms.atom_ids[slot]).value()];
    };
    std::vector<Vec3i> crossings(terms.atom_ids.size());
    for (std::size_t slot = 0; slot < crossings.size(); ++slot) {
        if (slot % terms.arity > 0) {
            const Vec3d apart = position_in(slot) - position_in(slot - 1);
            const Vec3d boxes = box.edge_multiples(box.shortest_image(apart) - apart);
            crossings[slot] = crossings[slot - 1] +
                              vec3_cast<int>(Vec3d{std::round(boxes.x), std::round(boxes.y), std::round(boxes.z)});
        }
    }
    return crossings;
}

/// Without `crossings`, each term stays within its copy.
void replicate_terms(BondedTerms& terms, const std::vector<Vec3i>& crossings, const Vec3i& counts,
                     std::int64_t id_stride) {
    terms.switched_off.resize(terms.size());
    const BondedTerms original = terms;
    const std::vector<Copy> copies = copies_of(counts);
    terms.erase_if([](std::size_t) { return true; });
    terms.atom_ids.reserve(original.atom_ids.size() * copies.size());
    for (const Copy& copy : copies) {
        terms.types.insert(terms.types.end(), original.types.begin(), original.types.end());
        terms.switched_off.insert(terms.switched_off.end(), original.switched_off.begin(), original.switched_off.end());
        for (std::size_t slot = 0; slot < original.atom_ids.size(); ++slot) {
            const std::int64_t number =
                crossings.empty() ? copy.number : copy_number(copy.place + crossings[slot], counts);
            terms.atom_ids.push_back(original.atom_ids[slot] + number * id_stride);
        }
    }
}

void replicate(Job& job, Words& words) {
    World& world = job.world;
    world.require_box();
    Vec3i counts;
    for (int axis = 0; axis < 3; ++axis) {
        counts[axis] =
            static_cast<int>(words.integer("the number of copies", 1, axis < world.domain.dimension ? Atoms::most : 1));
    }
    bool bonds_cross_faces = false;
    while (!words.done()) {
        bonds_cross_faces |= words.choice("keyword", {"bbox", "bond/periodic"}) == "bond/periodic";
    }
    const double factor = static_cast<double>(counts.x) * counts.y * counts.z;
    Atoms::check_room(factor * static_cast<double>(std::max<std::size_t>(world.atoms.size(), 1)));
    const std::int64_t id_stride = world.atoms.highest_id();
    if (factor * static_cast<double>(id_stride) > Atoms::largest_id) {
        throw Error(fmt::format("atom IDs would pass the limit of {}", Atoms::largest_id));
    }

    if (bonds_cross_faces) {
        world.wrap_atoms();
        std::ranges::fill(world.atoms.images, Vec3i{});
    }
    world.topology.renew_special_pairs();
    for (BondedTerms* terms : world.topology.lists()) {
        replicate_terms(*terms, bonds_cross_faces ? crossings_of(world, *terms) : std::vector<Vec3i>{}, counts,
                        id_stride);
    }
    const std::vector<Copy> copies = copies_of(counts);
    replicate_atoms(world.atoms, world.domain.box(), copies, id_stride);
    enlarge(world.domain, counts);
    world.wrap_atoms();
    job.console.write(fmt::format("Replication is creating a {}x{}x{} = {} times larger system...\n  {}\n  {} atoms\n",
                                  counts.x, counts.y, counts.z, copies.size(), world.domain.describe(),
                                  world.atoms.size()));
}

}  // namespace

CommandTable replicate_commands() { return {{"replicate", replicate}}; }

}  // namespace brisk::lammps
