#pragma once

#include "physics/pair_term.h"

namespace brisk {

/// E = s/r, where s scales the interaction.
struct Coulomb {
    static constexpr bool acts_on_charges = true;

    template <class Real>
    struct Parameters {
        Real scale;
    };

    template <class Real>
    static PairTerm<Real> evaluate(const Distance<Real>& r, const Parameters<Real>& p) {
        const Real energy = p.scale * r.inverse;
        return {energy, energy * r.inverse_squared};
    }
};

}  // namespace brisk
