#pragma once

#include <vector>

#include "frontend/lammps/formula/snapshot.h"

namespace brisk::lammps {

/// LAMMPS moves shrinking faces only when it rebuilds its lists, which shows in the volume and so in the pressure. A
/// run's snapshots likewise keep their faces until some atom has gone half the skin.
class ShrinkingFaces {
public:
    explicit ShrinkingFaces(const World& world);

    void place(Snapshot& now);

private:
    std::vector<Vec3d> enclosed_;  ///< The positions when the faces last moved.
};

}  // namespace brisk::lammps
