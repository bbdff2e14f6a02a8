#pragma once

#include <optional>
#include <span>

#include "frontend/lammps/state/random.h"
#include "frontend/lammps/state/world.h"

namespace brisk::lammps {

/// Turns copies of a template and adds them to the world.
class MoleculePlacer {
public:
    struct Turn {
        Vec3d axis;
        double angle;
    };

    /// Each copy is turned at random, unless `turn` is given. Throws Error if the world has no room for its types.
    MoleculePlacer(World& world, const MoleculeTemplate& molecule, int type_offset, std::int32_t seed,
                   std::optional<Turn> turn);

    /// The positions of a new copy. They last until the next call.
    std::span<const Vec3d> copy_at(const Vec3d& centre);
    /// `positions` are those of whole copies.
    void add(std::span<const Vec3d> positions);

private:
    World& world_;
    const MoleculeTemplate& molecule_;
    int type_offset_;
    Marsaglia random_;
    std::optional<Turn> turn_;
    Vec3d centre_;
    std::vector<Vec3d> copy_;
};

}  // namespace brisk::lammps
