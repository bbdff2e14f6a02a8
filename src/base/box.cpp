#include "base/box.h"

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

}  // namespace brisk
