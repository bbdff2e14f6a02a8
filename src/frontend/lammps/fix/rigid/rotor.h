#pragma once

// The free rotation of a rigid body, for any number type.

#include <algorithm>
#include <array>

#include "base/vec3.h"
#include "frontend/lammps/state/geometry.h"
#include "physics/number.h"

namespace brisk::lammps {

/// One of unit length turns a body's principal axes into those of space.
template <class Real>
struct Quaternion {
    Real w;
    Vec3<Real> v;

    friend Quaternion operator+(const Quaternion& a, const Quaternion& b) { return {a.w + b.w, a.v + b.v}; }
    friend Quaternion operator*(const Real& s, const Quaternion& a) { return {s * a.w, s * a.v}; }
    friend Quaternion operator*(const Quaternion& a, const Quaternion& b) {
        return {a.w * b.w - dot(a.v, b.v), a.w * b.v + b.w * a.v + cross(a.v, b.v)};
    }

    Quaternion normalised() const { return rsqrt(square(w) + squared_length(v)) * *this; }
    Vec3<Real> to_space(const Vec3<Real>& a) const {
        const Vec3<Real> turn = Real(2.0) * cross(v, a);
        return a + w * turn + cross(v, turn);
    }
    Vec3<Real> to_body(const Vec3<Real>& a) const { return Quaternion{w, -v}.to_space(a); }
};

/// That of a body whose principal axes are `a`, `b` and their cross product.
inline Quaternion<double> orientation_of(const Vec3d& a, const Vec3d& b) {
    const Vec3d c = cross(a, b);
    const Vec3d twist{b.z - c.y, c.x - a.z, a.y - b.x};
    // Each is a multiple of the result, and the longest has the most digits.
    const std::array<Quaternion<double>, 4> multiples{{{1 + a.x + b.y + c.z, twist},
                                                       {twist.x, {1 + a.x - b.y - c.z, a.y + b.x, a.z + c.x}},
                                                       {twist.y, {a.y + b.x, 1 - a.x + b.y - c.z, b.z + c.y}},
                                                       {twist.z, {a.z + c.x, b.z + c.y, 1 - a.x - b.y + c.z}}}};
    return std::ranges::max(multiples, {}, [](const auto& q) { return square(q.w) + squared_length(q.v); })
        .normalised();
}

template <class Real>
struct Rotor {
    Quaternion<Real> orientation;
    Vec3<Real> inverse_moments;  ///< Zero for the axis of a body whose atoms lie on a line.
    Vec3<Real> momentum;         ///< In space, where free rotation keeps it.

    Vec3<Real> angular_velocity() const {
        return orientation.to_space(scaled(inverse_moments, orientation.to_body(momentum)));
    }

    /// Euler steps with Richardson's extrapolation. Gives the angular velocity halfway.
    Vec3<Real> turn_by_extrapolation(double time) {
        const auto stepped = [](const Quaternion<Real>& from, const Vec3<Real>& velocity, double elapsed) {
            return (Quaternion<Real>{Real(1.0), Real(elapsed / 2) * velocity} * from).normalised();
        };
        const Vec3<Real> first = angular_velocity();
        const Quaternion<Real> coarse = stepped(orientation, first, time);
        orientation = stepped(orientation, first, time / 2);
        Vec3<Real> halfway = angular_velocity();
        orientation = (Real(2.0) * stepped(orientation, halfway, time / 2) + Real(-1.0) * coarse).normalised();
        return halfway;
    }

    /// Exact turns about one principal axis after another, which is symplectic (Miller and others, 2002).
    void turn_by_splitting(double time) {
        Vec3<Real> own = orientation.to_body(momentum);
        for (const int axis : {2, 1, 0, 1, 2}) {
            const Real half_angle = (axis == 0 ? time / 2 : time / 4) * inverse_moments[axis] * own[axis];
            Quaternion<Real> turn{cos(half_angle), {}};
            turn.v[axis] = sin(half_angle);
            orientation = orientation * turn;
            own = turn.to_body(own);
        }
        orientation = orientation.normalised();
    }
};

}  // namespace brisk::lammps
