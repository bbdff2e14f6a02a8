#pragma once

#include <cmath>

#include "base/box.h"

namespace brisk::gromacs {

/// The image inside the cuboid of the box's three lengths, where GROMACS keeps atoms even if the box is tilted.
inline Vec3d in_brick(const Box& box, Vec3d position) {
    for (int axis = 2; axis >= 0; --axis) {
        if (box.periodic[axis] && (position[axis] < 0 || position[axis] >= box.lengths[axis])) {
            Vec3d edges;
            edges[axis] = std::floor(position[axis] / box.lengths[axis]);
            position -= box.span(edges);
        }
    }
    return position;
}

}  // namespace brisk::gromacs
