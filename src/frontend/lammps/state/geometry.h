#pragma once

#include <cmath>

#include "base/vec3.h"

namespace brisk::lammps {

inline Vec3d scaled(const Vec3d& scale, const Vec3d& v) { return {scale.x * v.x, scale.y * v.y, scale.z * v.z}; }

/// Turns a vector about a unit axis, by an angle in radians.
inline Vec3d rotated(const Vec3d& vector, const Vec3d& axis, double angle) {
    const Vec3d along = dot(vector, axis) * axis, across = vector - along;
    return along + std::cos(angle) * across + std::sin(angle) * cross(axis, across);
}

}  // namespace brisk::lammps
