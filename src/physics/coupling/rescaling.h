#pragma once

#include <vector>

#include "base/box.h"
#include "physics/number.h"

namespace brisk {

/// An upper triangular matrix. That of a box has the edges as its columns.
template <class Real>
struct Triangular {
    Real xx{}, yy{}, zz{}, xy{}, xz{}, yz{};

    friend Vec3<Real> operator*(const Triangular& m, const Vec3<Real>& v) {
        return {m.xx * v.x + m.xy * v.y + m.xz * v.z, m.yy * v.y + m.yz * v.z, m.zz * v.z};
    }
};

inline Triangular<double> edges_of(const Box& box) {
    return {box.lengths.x, box.lengths.y, box.lengths.z, box.xy, box.xz, box.yz};
}

/// What the couplings of one step ask for. The matrices are held less the identity, which keeps their digits in a
/// float.
template <class Real>
struct Rescaling {
    std::vector<Vec3<Real>> drifts;  ///< For each momentum group, and then zero for the atoms in none.
    std::vector<Real> factors;       ///< For each bath.
    Triangular<Real> velocity_strain;
    Triangular<Real> position_strain;
};

// In the next two, `mobility` is one along the axes that the atom can move along, and zero along the others.

template <class Real>
Vec3<Real> rescaled_velocity(const Vec3<Real>& velocity, const Vec3<Real>& drift, const Real& factor,
                             const Triangular<Real>& strain, const Vec3<Real>& mobility) {
    const Vec3<Real> scaled = factor * (velocity - drift);
    const Vec3<Real> strained = scaled + strain * scaled;
    return {mobility.x * strained.x, mobility.y * strained.y, mobility.z * strained.z};
}

/// How far an atom moves with the box, whose origin stays.
template <class Real>
Vec3<Real> rescaling_shift(const Vec3<Real>& from_origin, const Triangular<Real>& strain, const Vec3<Real>& mobility) {
    const Vec3<Real> shift = strain * from_origin;
    return {mobility.x * shift.x, mobility.y * shift.y, mobility.z * shift.z};
}

template <class Real>
Triangular<Real> rescaled_edges(const Triangular<Real>& edges, const Triangular<Real>& strain) {
    const Vec3<Real> c = strain * Vec3<Real>{edges.xz, edges.yz, edges.zz};
    return {edges.xx + strain.xx * edges.xx,
            edges.yy + strain.yy * edges.yy,
            edges.zz + c.z,
            edges.xy + (strain.xx * edges.xy + strain.xy * edges.yy),
            edges.xz + c.x,
            edges.yz + c.y};
}

inline Box rescaled_box(const Box& box, const Triangular<double>& strain) {
    const Triangular<double> edges = rescaled_edges(edges_of(box), strain);
    return {box.origin, {edges.xx, edges.yy, edges.zz}, edges.xy, edges.xz, edges.yz, box.periodic};
}

/// The strain that undoes this one.
template <class Real>
Triangular<Real> inverse_strain(const Triangular<Real>& strain) {
    const Vec3<Real> diagonal{1.0 / (1.0 + strain.xx), 1.0 / (1.0 + strain.yy), 1.0 / (1.0 + strain.zz)};
    return {-(strain.xx * diagonal.x),
            -(strain.yy * diagonal.y),
            -(strain.zz * diagonal.z),
            -(strain.xy * diagonal.x * diagonal.y),
            (strain.xy * strain.yz * diagonal.y - strain.xz) * diagonal.x * diagonal.z,
            -(strain.yz * diagonal.y * diagonal.z)};
}

}  // namespace brisk
