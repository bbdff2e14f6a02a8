#pragma once

#include "physics/constraint/correction.h"

namespace brisk {

/// A rigid isosceles triangle with equal masses at the ends of its base, such as water. Atom 0 is the apex.
struct Settle {
    static constexpr int atom_count = 3;

    template <class Real>
    struct Parameters {
        Real inverse_apex_mass, inverse_end_mass;
        Real half_end_mass;
        Real apex_share;    ///< Of the whole mass.
        Real axis_squared;  ///< The axis is the sum of the arms,
        Real base_squared;  ///< and the base their difference.
    };

    static Parameters<double> prepare(double inverse_apex_mass, double inverse_end_mass, double leg, double base) {
        return {inverse_apex_mass,
                inverse_end_mass,
                0.5 / inverse_end_mass,
                inverse_end_mass / (inverse_end_mass + 2 * inverse_apex_mass),
                4 * square(leg) - square(base),
                square(base)};
    }

    /// In closed form. Impulses lie in the old plane, so the parts of axis and base along its normal stay. That fixes
    /// the new triangle but for a turn about the normal, which follows from the impulses having no torque.
    template <class Real>
    static Correction<Real, 3> constrain_positions(const ClusterArms<Real, 3>& arms, const ClusterArms<Real, 3>& moved,
                                                   const Parameters<Real>& p) {
        const Vec3<Real> old_axis = arms[0] + arms[1];
        const Vec3<Real> old_base = arms[1] - arms[0];
        const Vec3<Real> normal = cross(old_axis, old_base);
        const Vec3<Real> ex = rsqrt(squared_length(old_axis)) * old_axis;
        const Vec3<Real> ez = rsqrt(squared_length(normal)) * normal;
        const Vec3<Real> ey = cross(ez, ex);
        const auto in_frame = [&](const Vec3<Real>& v) { return Vec3<Real>{dot(v, ex), dot(v, ey), dot(v, ez)}; };
        const Vec3<Real> axis = in_frame(moved[0] + moved[1]);
        const Vec3<Real> base = in_frame(moved[1] - moved[0]);

        // Before the turn, the new axis is (axis_x, 0) in the plane, and the new base (base_x, base_y).
        const Real flat_axis_squared = p.axis_squared - square(axis.z);
        const Real inverse_axis_x = rsqrt(flat_axis_squared);
        const Real axis_x = flat_axis_squared * inverse_axis_x;
        const Real base_x = -(axis.z * base.z * inverse_axis_x);
        const Real base_y = sqrt(p.base_squared - square(base.z) - square(base_x));

        // The turn solves by_sine * sine + by_cosine * cosine = torque.
        const Real axis_lever = p.apex_share * dot(old_axis, ex);
        const Real lever_x = dot(old_base, ex);
        const Real lever_y = dot(old_base, ey);
        const Real torque = axis_lever * axis.y + lever_x * base.y - lever_y * base.x;
        const Real by_sine = axis_lever * axis_x + lever_x * base_x + lever_y * base_y;
        const Real by_cosine = lever_x * base_y - lever_y * base_x;
        const Real norm = square(by_sine) + square(by_cosine);
        const Real inverse_norm = 1.0 / norm;
        const Real root = sqrt(norm - square(torque));
        const Real cosine = (root * by_sine + torque * by_cosine) * inverse_norm;
        const Real sine = (torque * by_sine - root * by_cosine) * inverse_norm;

        const Real axis_mass = p.apex_share * p.half_end_mass;
        const Vec3<Real> on_both =
            (axis_mass * (axis_x * cosine - axis.x)) * ex + (axis_mass * (axis_x * sine - axis.y)) * ey;
        const Vec3<Real> apart = (p.half_end_mass * (base_x * cosine - base_y * sine - base.x)) * ex +
                                 (p.half_end_mass * (base_x * sine + base_y * cosine - base.y)) * ey;
        return Correction<Real, 3>::balancing({on_both - apart, on_both + apart}, inverse_masses(p),
                                              square(torque) * inverse_norm);
    }

    template <class Real>
    static Correction<Real, 3> constrain_velocities(const ClusterArms<Real, 3>& arms,
                                                    const ClusterArms<Real, 3>& velocities, const Parameters<Real>& p) {
        const Vec3<Real> base = arms[1] - arms[0];
        const Real leg_weight = p.inverse_apex_mass + p.inverse_end_mass;
        const Real legs = p.inverse_apex_mass * dot(arms[0], arms[1]);
        const Real first_and_base = -(p.inverse_end_mass * dot(arms[0], base));
        const Real second_and_base = p.inverse_end_mass * dot(arms[1], base);
        const std::array<Real, 3> tension = solve_small<Real, 3>(
            {{{leg_weight * squared_length(arms[0]), legs, first_and_base},
              {legs, leg_weight * squared_length(arms[1]), second_and_base},
              {first_and_base, second_and_base, 2.0 * p.inverse_end_mass * squared_length(base)}}},
            {dot(arms[0], velocities[0]), dot(arms[1], velocities[1]), dot(base, velocities[1] - velocities[0])});
        return Correction<Real, 3>::balancing(
            {tension[2] * base - tension[0] * arms[0], -(tension[2] * base + tension[1] * arms[1])}, inverse_masses(p),
            Real(0.0));
    }

private:
    template <class Real>
    static std::array<Real, 3> inverse_masses(const Parameters<Real>& p) {
        return {p.inverse_apex_mass, p.inverse_end_mass, p.inverse_end_mass};
    }
};

}  // namespace brisk
