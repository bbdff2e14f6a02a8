#pragma once

#include "physics/listed_term.h"

namespace brisk {

// A site form has `atom_count` atoms: the site, then its parents. It has `Parameters<Real>` like a pair form, and
//     static Vec3<Real> place(const SiteArms<Real, atom_count>&, const Parameters<Real>&)
//     static SiteArms<Real, atom_count> spread(const SiteArms<Real, atom_count>&, const Vec3<Real>& force,
//                                              const Parameters<Real>&)
// `place` gives the site's offset from the first parent. `spread` gives the shares of the site's force that go to the
// other parents; the first gets the rest. That adds the sum of outer(arm, share), less outer(offset, force), to the
// virial.

/// Arm k is the shortest image of parent k + 1 minus the first parent.
template <class Real, int AtomCount>
using SiteArms = std::array<Vec3<Real>, AtomCount - 2>;

/// A vector that is brought to a given length.
template <class Real>
struct Rescaled {
    Rescaled(const Vec3<Real>& original, const Real& length)
        : vector(original), inverse(rsqrt(squared_length(vector))), factor(length * inverse) {}

    Vec3<Real> result() const { return factor * vector; }

    /// The force on the original vector that stands for a force on the result.
    Vec3<Real> pass_back(const Vec3<Real>& force) const {
        return factor * (force - (dot(force, vector) * square(inverse)) * vector);
    }

    Vec3<Real> vector;
    Real inverse, factor;
};

}  // namespace brisk
