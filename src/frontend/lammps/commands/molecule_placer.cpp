#include "frontend/lammps/commands/molecule_placer.h"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>
#include <numeric>

#include "frontend/lammps/state/geometry.h"

namespace brisk::lammps {
namespace {

void require_types(std::span<const std::int32_t> types, int offset, int count, std::string_view kind) {
    if (!types.empty() && std::ranges::max(types) + offset >= count) {
        throw Error(fmt::format("the molecule needs {} {} types, but the box has {}",
                                std::ranges::max(types) + offset + 1, kind, count));
    }
}

}  // namespace

MoleculePlacer::MoleculePlacer(World& world, const MoleculeTemplate& molecule, int type_offset, std::int32_t seed,
                               std::optional<Turn> turn)
    : world_(world), molecule_(molecule), type_offset_(type_offset), random_(seed), turn_(turn) {
    require_types(molecule.types, type_offset, world.type_count(), "atom");
    for (std::size_t kind = 0; kind < world.atoms.style.bonded_kinds; ++kind) {
        const BondedTerms& terms = world.topology.kinds[kind];
        require_types(molecule.terms[kind].types, 0, terms.type_count, terms.name);
    }
    const std::vector<Vec3d>& positions = molecule.positions;
    centre_ =
        (1.0 / static_cast<double>(positions.size())) * std::accumulate(positions.begin(), positions.end(), Vec3d{});
}

std::span<const Vec3d> MoleculePlacer::copy_at(const Vec3d& centre) {
    Turn turn = turn_.value_or(Turn{{0, 0, 1}, 0});
    if (!turn_) {
        if (world_.domain.dimension == 3) {
            const Vec3d axis{random_.uniform() - 0.5, random_.uniform() - 0.5, random_.uniform() - 0.5};
            turn.axis = (1 / std::sqrt(squared_length(axis))) * axis;
        }
        turn.angle = 2 * std::numbers::pi * random_.uniform();
    }
    copy_.clear();
    for (const Vec3d& position : molecule_.positions) {
        copy_.push_back(centre + rotated(position - centre_, turn.axis, turn.angle));
    }
    return copy_;
}

void MoleculePlacer::add(std::span<const Vec3d> positions) {
    Atoms& atoms = world_.atoms;
    const std::size_t first = atoms.size();
    const std::size_t size = molecule_.types.size();
    Atoms::check_room(static_cast<double>(first + positions.size()));
    const std::int64_t last_molecule = atoms.molecules.empty() ? 0 : std::ranges::max(atoms.molecules);
    const std::int64_t parts = molecule_.molecules.empty() ? 1 : std::ranges::max(molecule_.molecules);
    atoms.positions.insert(atoms.positions.end(), positions.begin(), positions.end());
    atoms.types.resize(atoms.positions.size());
    atoms.complete_new_atoms();
    for (std::size_t atom = first; atom < atoms.size(); ++atom) {
        const std::size_t member = (atom - first) % size;
        atoms.types[atom] = molecule_.types[member] + type_offset_;
        world_.domain.wrap(atoms.positions[atom], atoms.images[atom]);
        if (atoms.style.has_charges && !molecule_.charges.empty()) {
            atoms.charges[atom] = molecule_.charges[member];
        }
        if (atoms.style.is_molecular()) {
            atoms.molecules[atom] = last_molecule + static_cast<std::int64_t>((atom - first) / size) * parts +
                                    (molecule_.molecules.empty() ? 1 : molecule_.molecules[member]);
        }
    }
    for (std::size_t kind = 0; kind < atoms.style.bonded_kinds; ++kind) {
        const MoleculeTemplate::Terms& pattern = molecule_.terms[kind];
        BondedTerms& terms = world_.topology.kinds[kind];
        for (std::size_t start = first; start < atoms.size(); start += size) {
            terms.types.insert(terms.types.end(), pattern.types.begin(), pattern.types.end());
            for (const std::int32_t member : pattern.atoms) {
                terms.atom_ids.push_back(atoms.ids[start + member]);
            }
        }
    }
}

}  // namespace brisk::lammps
