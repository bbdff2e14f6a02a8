#pragma once

#include "physics/listed_term.h"

// The coordinates that listed forms are functions of. Each has `pulls(slope)`, which turns the derivative of an energy
// by that coordinate into pulls on the arms. Angles are in radians.

namespace brisk {

/// Added to a square, it keeps the inverse root finite and changes nothing else.
template <class Real>
Real tiny() {
    return Real(is_single<Real>() ? 1e-30 : 1e-200);
}

/// The length of an arm. One of no length has no direction, and is not pulled.
template <class Real>
struct Extension {
    explicit Extension(const Vec3<Real>& stretched)
        : arm(stretched), inverse(rsqrt(squared_length(arm) + tiny<Real>())), length(squared_length(arm) * inverse) {}

    Vec3<Real> pull(const Real& slope) const { return (-slope * inverse) * arm; }

    Vec3<Real> arm;
    Real inverse, length;
};

/// The angle at the joint of two arms, which is pi if they run straight on.
template <class Real>
struct Bend {
    Bend(const Vec3<Real>& arm_in, const Vec3<Real>& arm_out)
        : in(arm_in),
          out(arm_out),
          normal(cross(in, out)),
          inverse_in(rsqrt(squared_length(in))),
          inverse_out(rsqrt(squared_length(out))),
          inverse_normal(rsqrt(squared_length(normal) + tiny<Real>())),
          cosine(-dot(in, out) * (inverse_in * inverse_out)),
          sine(squared_length(normal) * inverse_normal * (inverse_in * inverse_out)) {}

    Real angle() const { return atan2(sine, cosine); }

    /// Cross products keep their digits in a nearly straight joint, where the cosine has none left.
    Arms<Real, 3> pulls(const Real& slope) const {
        const Real torque = slope * inverse_normal;
        return {(torque * square(inverse_in)) * cross(in, normal), (torque * square(inverse_out)) * cross(normal, out)};
    }

    Arms<Real, 3> pulls_by_cosine(const Real& slope) const {
        const Real across = slope * (inverse_in * inverse_out);
        const Real along = slope * cosine;
        return {across * out + (along * square(inverse_in)) * in, across * in + (along * square(inverse_out)) * out};
    }

    Vec3<Real> in, out, normal;
    Real inverse_in, inverse_out, inverse_normal, cosine, sine;
};

/// The dihedral angle of three arms, which is zero for cis and rises clockwise as seen along the axis. Where three
/// atoms are in line it counts as zero and gives no pulls.
template <class Real>
struct Twist {
    Twist(const Vec3<Real>& in, const Vec3<Real>& axis, const Vec3<Real>& out)
        : normal_in(cross(in, axis)), normal_out(cross(axis, out)) {
        const Real squared_axis = squared_length(axis);
        const Real inverse_axis = rsqrt(squared_axis + tiny<Real>());
        const Real axis_length = squared_axis * inverse_axis;
        const Real squared_in = squared_length(normal_in);
        const Real squared_out = squared_length(normal_out);
        const auto is_bent = min(squared_in, squared_out) > 1e-10 * square(squared_axis);
        const Real inverse_in = select(is_bent, rsqrt(squared_in), Real(0.0));
        const Real inverse_out = select(is_bent, rsqrt(squared_out), Real(0.0));
        cosine = select(is_bent, dot(normal_in, normal_out) * inverse_in * inverse_out, Real(1.0));
        sine = axis_length * dot(in, normal_out) * inverse_in * inverse_out;
        rate_in = axis_length * square(inverse_in);
        rate_out = axis_length * square(inverse_out);
        along_in = dot(in, axis) * square(inverse_axis);
        along_out = dot(out, axis) * square(inverse_axis);
    }

    Real angle() const { return atan2(sine, cosine); }

    Arms<Real, 4> pulls(const Real& slope) const {
        const Vec3<Real> on_in = (-slope * rate_in) * normal_in;
        const Vec3<Real> on_out = (-slope * rate_out) * normal_out;
        return {on_in, -along_in * on_in - along_out * on_out, on_out};
    }

    Vec3<Real> normal_in, normal_out;
    Real cosine, sine;
    Real rate_in, rate_out;    ///< The gradient of the angle by an outer arm is this times its normal.
    Real along_in, along_out;  ///< The outer arms' parts along the axis, as multiples of it.
};

/// Wilson's angle, by which a vector rises out of the plane of two others, towards their cross product.
template <class Real>
struct Lift {
    Lift(const Vec3<Real>& first_in_plane, const Vec3<Real>& second_in_plane, const Vec3<Real>& lifted)
        : first(first_in_plane), second(second_in_plane), from_normal(cross(second, first), lifted) {}

    Real sine() const { return from_normal.cosine; }
    Real cosine() const { return from_normal.sine; }
    Real angle() const { return atan2(sine(), cosine()); }

    /// On the three vectors.
    std::array<Vec3<Real>, 3> pulls(const Real& slope) const {
        const Arms<Real, 3> on = from_normal.pulls(-slope);
        return {cross(on[0], second), cross(first, on[0]), on[1]};
    }

    Vec3<Real> first, second;
    Bend<Real> from_normal;
};

/// For four atoms of which atom 1 is the centre, the vectors from it to atoms 0, 2 and 3.
template <class Real>
std::array<Vec3<Real>, 3> spokes_of(const Arms<Real, 4>& arms) {
    return {-arms[0], arms[1], arms[1] + arms[2]};
}

/// Turns pulls on those spokes into pulls on the arms.
template <class Real>
Arms<Real, 4> pulls_of_spokes(const std::array<Vec3<Real>, 3>& pulls) {
    return {-pulls[0], pulls[1] + pulls[2], pulls[2]};
}

}  // namespace brisk
