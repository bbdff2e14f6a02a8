#include "frontend/lammps/run/lost_atoms.h"

#include <fmt/core.h>

#include <algorithm>

namespace brisk::lammps {
namespace {

std::vector<bool> find_lost(const Domain& domain, std::span<const Vec3d> positions, double margin) {
    std::vector<bool> lost(positions.size());
    for (std::size_t atom = 0; atom < positions.size(); ++atom) {
        lost[atom] = domain.has_lost(positions[atom], margin);
    }
    return lost;
}

}  // namespace

void refuse_lost_atoms(const Snapshot& now) {
    const double margin = now.step == now.run.first_step ? 0 : now.world.skin / 2;
    const std::vector<bool> lost = find_lost(now.domain, now.positions, margin);
    if (const auto count = std::count(lost.begin(), lost.end(), true); count > 0) {
        const std::size_t atom = std::find(lost.begin(), lost.end(), true) - lost.begin();
        const Vec3d& at = now.positions[atom];
        throw Error(fmt::format(
            "Lost atoms: original {} current {}. At step {}, atom {} is at ({:g} {:g} {:g}), beyond a "
            "fixed face of the box; enlarge the box, use boundary s or m, or allow this with thermo_modify lost",
            lost.size(), lost.size() - count, now.step, now.world.atoms.ids[atom], at.x, at.y, at.z));
    }
}

std::size_t remove_lost_atoms(World& world, double margin) {
    const std::vector<bool> lost = find_lost(world.domain, world.atoms.positions, margin);
    const std::size_t count = std::count(lost.begin(), lost.end(), true);
    if (count > 0) {
        world.remove_atoms(lost);
    }
    return count;
}

}  // namespace brisk::lammps
