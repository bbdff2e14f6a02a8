#pragma once

#include "physics/bonded/geometry.h"

namespace brisk {

/// The cross terms of a class II dihedral. The excess of each of its three bonds and two angles multiplies a series of
/// its own in cos(n phi), for n from 1 to 3. The excesses of both angles multiply cos phi, and those of the outer bonds
/// each other; these two terms have rest values of their own.
struct TorsionCross {
    static constexpr int atom_count = 4;

    template <class Real>
    struct Series {
        Real rest;
        std::array<Real, 3> of_cosine;
    };

    template <class Real>
    struct Product {
        Real stiffness, first_rest, last_rest;
    };

    template <class Real>
    struct Parameters {
        std::array<Series<Real>, 3> bonds;
        std::array<Series<Real>, 2> angles;
        Product<Real> both_angles, outer_bonds;
    };

    template <class Real>
    static ListedTerm<Real, 4> evaluate(const Arms<Real, 4>& arms, const Parameters<Real>& p) {
        const std::array bonds{Extension<Real>(arms[0]), Extension<Real>(arms[1]), Extension<Real>(arms[2])};
        const std::array bends{Bend<Real>(arms[0], arms[1]), Bend<Real>(arms[1], arms[2])};
        const std::array angles{bends[0].angle(), bends[1].angle()};
        const Twist<Real> twist(arms[0], arms[1], arms[2]);
        const Real c = twist.cosine;
        const Real c2 = square(c);

        const Real first_angle = angles[0] - p.both_angles.first_rest;
        const Real last_angle = angles[1] - p.both_angles.last_rest;
        const Real first_bond = bonds[0].length - p.outer_bonds.first_rest;
        const Real last_bond = bonds[2].length - p.outer_bonds.last_rest;
        Real by_cosine = p.both_angles.stiffness * first_angle * last_angle;
        Real energy = by_cosine * c + p.outer_bonds.stiffness * first_bond * last_bond;
        // Gives the slope by the coordinate.
        const auto add = [&](const Series<Real>& series, const Real& coordinate) {
            const std::array<Real, 3>& a = series.of_cosine;
            const Real excess = coordinate - series.rest;
            Real sum = a[0] * c + a[1] * (2.0 * c2 - 1.0) + a[2] * c * (4.0 * c2 - 3.0);
            energy = energy + excess * sum;
            by_cosine = by_cosine + excess * (a[0] + 4.0 * a[1] * c + a[2] * (12.0 * c2 - 3.0));
            return sum;
        };
        const Vec3<Real> on_first =
            bonds[0].pull(add(p.bonds[0], bonds[0].length) + p.outer_bonds.stiffness * last_bond);
        const Vec3<Real> on_middle = bonds[1].pull(add(p.bonds[1], bonds[1].length));
        const Vec3<Real> on_last =
            bonds[2].pull(add(p.bonds[2], bonds[2].length) + p.outer_bonds.stiffness * first_bond);
        const Real coupling = p.both_angles.stiffness * c;
        const Arms<Real, 3> in = bends[0].pulls(add(p.angles[0], angles[0]) + coupling * last_angle);
        const Arms<Real, 3> out = bends[1].pulls(add(p.angles[1], angles[1]) + coupling * first_angle);
        const Arms<Real, 4> turn = twist.pulls(-by_cosine * twist.sine);
        return {energy, {turn[0] + on_first + in[0], turn[1] + on_middle + in[1] + out[0], turn[2] + on_last + out[1]}};
    }
};

}  // namespace brisk
