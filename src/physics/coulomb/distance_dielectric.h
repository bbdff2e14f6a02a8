#pragma once

#include "physics/pair_term.h"

namespace brisk {

/// An implicit solvent whose permittivity is r/l: E = l/r^2.
struct DistanceDielectric {
    static constexpr bool acts_on_charges = true;

    template <class Real>
    struct Parameters {
        Real length;
    };

    template <class Real>
    static PairTerm<Real> evaluate(const Distance<Real>& r, const Parameters<Real>& p) {
        const Real energy = p.length * r.inverse_squared;
        return {energy, 2.0 * energy * r.inverse_squared};
    }
};

}  // namespace brisk
