#pragma once

#include "physics/bonded/geometry.h"

namespace brisk {

/// Couples the angles at atom 1: E = k1 a c + k2 a b + k3 b c, where a, b and c are the excesses of the angles 0-1-2,
/// 0-1-3 and 2-1-3.
struct AngleAngleCross {
    static constexpr int atom_count = 4;

    template <class Real>
    struct Parameters {
        Real k1, k2, k3;
        std::array<Real, 3> angles;
    };

    static Parameters<double> prepare(double k1, double k2, double k3, const std::array<double, 3>& angles) {
        return {k1, k2, k3, angles};
    }

    template <class Real>
    static ListedTerm<Real, 4> evaluate(const Arms<Real, 4>& arms, const Parameters<Real>& p) {
        const std::array<Vec3<Real>, 3> s = spokes_of<Real>(arms);
        const std::array bends{Bend<Real>(-s[0], s[1]), Bend<Real>(-s[0], s[2]), Bend<Real>(-s[1], s[2])};
        const Real a = bends[0].angle() - p.angles[0];
        const Real b = bends[1].angle() - p.angles[1];
        const Real c = bends[2].angle() - p.angles[2];
        const Arms<Real, 3> of_a = bends[0].pulls(p.k1 * c + p.k2 * b);
        const Arms<Real, 3> of_b = bends[1].pulls(p.k2 * a + p.k3 * c);
        const Arms<Real, 3> of_c = bends[2].pulls(p.k1 * a + p.k3 * b);
        return {(p.k1 * c + p.k2 * b) * a + p.k3 * b * c,
                pulls_of_spokes<Real>({-(of_a[0] + of_b[0]), of_a[1] - of_c[0], of_b[1] + of_c[1]})};
    }
};

}  // namespace brisk
