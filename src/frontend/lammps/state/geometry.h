#pragma once

#include "base/tensor.h"
#include "base/vec3.h"
#include "physics/number.h"

namespace brisk::lammps {

template <class Real = double>
Vec3<Real> scaled(const Vec3<Real>& scale, const Vec3<Real>& v) {
    return {scale.x * v.x, scale.y * v.y, scale.z * v.z};
}

/// Turns a vector about a unit axis, by an angle in radians.
template <class Real>
Vec3<Real> rotated(const Vec3<Real>& vector, const Vec3<Real>& axis, const Real& angle) {
    const Vec3<Real> along = dot(vector, axis) * axis, across = vector - along;
    return along + cos(angle) * across + sin(angle) * cross(axis, across);
}

/// From the sum of m r r^T.
template <class Real>
Symmetric<Real> inertia_from(const Symmetric<Real>& s) {
    return {s.yy + s.zz, s.xx + s.zz, s.xx + s.yy, -s.xy, -s.xz, -s.yz};
}

template <class Real>
Vec3<Real> angular_velocity_of(const Symmetric<Real>& inertia, const Vec3<Real>& angular_momentum) {
    const Real size = inertia.trace() / 2.0;
    const Real scale = select(size == 0.0, 0.0, 1.0 / size);
    const Vec3<Real> momentum = scale * angular_momentum;
    const Symmetric<Real> t = scale * inertia;
    const Vec3<Real> a{t.xx, t.xy, t.xz}, b{t.xy, t.yy, t.yz}, c{t.xz, t.yz, t.zz};
    const Real determinant = dot(a, cross(b, c));
    Vec3<Real> velocity{dot(momentum, cross(b, c)), dot(momentum, cross(c, a)), dot(momentum, cross(a, b))};
    for (int axis = 0; axis < 3; ++axis) {
        // Atoms on a line have the same moment, `size`, about every axis that they can turn around.
        velocity[axis] = select(determinant < 1e-12, momentum[axis], 1.0 / determinant * velocity[axis]);
    }
    return velocity;
}

}  // namespace brisk::lammps
