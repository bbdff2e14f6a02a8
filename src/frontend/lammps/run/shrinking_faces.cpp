#include "frontend/lammps/run/shrinking_faces.h"

#include <algorithm>

#include "physics/number.h"

namespace brisk::lammps {

ShrinkingFaces::ShrinkingFaces(const World& world) {
    if (world.domain.shrinks()) {
        enclosed_ = world.atoms.positions;
    }
}

void ShrinkingFaces::place(Snapshot& now) {
    if (!now.domain.shrinks() || now.positions.empty()) {
        return;
    }
    const Box box = now.domain.box();
    const double slack = now.world.checks_moves ? now.world.skin / 2 : 0;
    const auto are_close = [&](const Vec3d& a, const Vec3d& b) {
        return squared_length(box.nearest_image(a - b)) <= square(slack);
    };
    if (!std::ranges::equal(enclosed_, now.positions, are_close)) {
        enclosed_.assign(now.positions.begin(), now.positions.end());
    }
    now.domain.shrink_wrap(enclosed_);
}

}  // namespace brisk::lammps
