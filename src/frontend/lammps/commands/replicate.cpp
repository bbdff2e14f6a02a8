#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "frontend/lammps/command.h"
#include "frontend/lammps/script/console.h"
#include "frontend/lammps/state/geometry.h"
#include "frontend/lammps/state/world.h"

namespace brisk::lammps {
namespace {

/// Copies are stored with z varying fastest, but take their IDs with x fastest, as in LAMMPS.
struct Copy {
    Vec3d shift;
    std::int64_t number;
};

std::vector<Copy> copies_of(const Box& box, const Vec3i& counts) {
    std::vector<Copy> copies;
    for (int i = 0; i < counts.x; ++i) {
        for (int j = 0; j < counts.y; ++j) {
            for (int k = 0; k < counts.z; ++k) {
                copies.push_back(
                    {box.span(vec3_cast<double>(Vec3i{i, j, k})), (std::int64_t{k} * counts.y + j) * counts.x + i});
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
        atoms.positions[atom] = old_box.unwrapped(atoms.positions[atom], atoms.images[atom]) + copy.shift;
        atoms.images[atom] = {};
        atoms.ids[atom] += copy.number * id_stride;
        if (molecule_stride > 0 && atoms.molecules[atom] > 0) {
            atoms.molecules[atom] += copy.number * molecule_stride;
        }
    }
}

void replicate_terms(BondedTerms& terms, const std::vector<Copy>& copies, std::int64_t id_stride) {
    const std::vector<std::int32_t> types = std::exchange(terms.types, {});
    const std::vector<std::int64_t> ids = std::exchange(terms.atom_ids, {});
    terms.atom_ids.reserve(ids.size() * copies.size());
    for (const Copy& copy : copies) {
        terms.types.insert(terms.types.end(), types.begin(), types.end());
        for (const std::int64_t id : ids) {
            terms.atom_ids.push_back(id + copy.number * id_stride);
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
    while (!words.done()) {
        words.choice("keyword", {"bbox"});
    }
    const double factor = static_cast<double>(counts.x) * counts.y * counts.z;
    Atoms::check_room(factor * static_cast<double>(std::max<std::size_t>(world.atoms.size(), 1)));
    const std::int64_t id_stride = world.atoms.highest_id();
    if (factor * static_cast<double>(id_stride) > Atoms::largest_id) {
        throw Error(fmt::format("atom IDs would pass the limit of {}", Atoms::largest_id));
    }

    const Box old_box = world.domain.box();
    const std::vector<Copy> copies = copies_of(old_box, counts);
    replicate_atoms(world.atoms, old_box, copies, id_stride);
    for (BondedTerms& terms : world.topology.kinds) {
        replicate_terms(terms, copies, id_stride);
    }
    replicate_terms(world.topology.cross_terms, copies, id_stride);
    enlarge(world.domain, counts);
    world.wrap_atoms();
    job.console.write(fmt::format("Replication is creating a {}x{}x{} = {} times larger system...\n  {}\n  {} atoms\n",
                                  counts.x, counts.y, counts.z, copies.size(), world.domain.describe(),
                                  world.atoms.size()));
}

}  // namespace

CommandTable replicate_commands() { return {{"replicate", replicate}}; }

}  // namespace brisk::lammps
