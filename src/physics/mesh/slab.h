#pragma once

#include <numbers>

#include "base/tensor.h"
#include "physics/number.h"

namespace brisk {

/// An atom's height over the middle of a slab, as a fraction of the box. `gap` is Mesh::slab_gap.
template <class Real>
Real slab_height(const Real& fraction_of_c, const Real& gap) {
    const Real above_gap = fraction_of_c - gap;
    return above_gap - floor(above_gap) - 0.5;
}

/// The term that isolates a slab from its images along z (Yeh and Berkowitz; Ballenegger, Arnold and Cerda for a net
/// charge). Its members are the sums over atoms of strength times slab_height to the powers 0, 1 and 2.
template <class Real>
struct SlabMoments {
    Real net, first, second;

    void add(const Real& strength, const Real& height) {
        net = net + strength;
        first = first + strength * height;
        second = second + strength * square(height);
    }

    /// `area` is lx ly.
    Real energy(const Real& area, const Real& lz) const {
        return (2 * std::numbers::pi) * lz / area * (square(first) - net * (second + net * (1.0 / 12)));
    }

    Real force_along_z(const Real& strength, const Real& height, const Real& area) const {
        return (4 * std::numbers::pi) / area * strength * (net * height - first);
    }

    static Symmetric<Real> virial(const Real& energy) { return {energy, energy, -energy, 0.0, 0.0, 0.0}; }
};

}  // namespace brisk
