#include "base/box.h"

#include <algorithm>
#include <cmath>

namespace brisk {

Vec3d Box::heights() const {
    const Vec3d a = span({1, 0, 0});
    const Vec3d b = span({0, 1, 0});
    const Vec3d c = span({0, 0, 1});
    return {volume() / std::sqrt(squared_length(cross(b, c))), volume() / std::sqrt(squared_length(cross(c, a))),
            lengths.z};
}

void Box::wrap(Vec3d& position, Vec3i& image) const {
    const Vec3d s = to_fractional(position);
    Vec3d shift;
    for (int axis = 0; axis < 3; ++axis) {
        shift[axis] = periodic[axis] ? std::floor(s[axis]) : 0;
    }
    if (shift == Vec3d{}) {
        return;
    }
    position -= span(shift);
    image += vec3_cast<int>(shift);
}

Vec3d Box::nearest_image(const Vec3d& separation) const {
    Vec3d shift = edge_multiples(separation);
    for (int axis = 0; axis < 3; ++axis) {
        shift[axis] = periodic[axis] ? std::nearbyint(shift[axis]) : 0;
    }
    return separation - span(shift);
}

Vec3d Box::shortest_image(const Vec3d& separation) const {
    // No other image can beat one that is under half of the least diagonal element.
    const double least = std::min({lengths.x, lengths.y, lengths.z});
    if (4 * squared_length(separation) < least * least) {
        return separation;
    }
    const Vec3d nearest = nearest_image(separation);
    if (!is_tilted()) {
        return nearest;
    }
    Vec3d shortest = nearest;
    for (int index = 0; index < 27 && 4 * squared_length(shortest) > least * least; ++index) {
        const Vec3i image{(index % 3 - 1) * periodic[0], (index / 3 % 3 - 1) * periodic[1],
                          (index / 9 - 1) * periodic[2]};
        const Vec3d other = unwrapped(nearest, image);
        shortest = squared_length(other) < squared_length(shortest) ? other : shortest;
    }
    return shortest;
}

}  // namespace brisk
