#pragma once

#include "physics/bonded/explicit_pair.h"

namespace brisk {

/// An ExplicitPair that follows CHARMM's treatment of other pairs. Its van der Waals energy gains a constant, and its
/// Coulomb energy a + b r + c/r^2. The force of the last part is c/r^3, as if the dielectric did not change with r.
struct ShiftedPair {
    static constexpr int atom_count = 2;

    template <class Real>
    struct Parameters {
        ExplicitPair::Parameters<Real> plain;
        Real van_der_waals_shift, a, b, c;
    };

    template <class Real>
    static ListedTerm<Real, 2> evaluate(const Arms<Real, 2>& arms, const Parameters<Real>& p) {
        const ListedTerm<Real, 2> plain = ExplicitPair::evaluate<Real>(arms, p.plain);
        const auto r = Distance<Real>::from_squared(squared_length(arms[0]));
        const Real screened = p.c * r.inverse_squared;
        return {plain.energy + p.van_der_waals_shift,
                {plain.pulls[0] + (screened * r.inverse_squared - p.b * r.inverse) * arms[0]},
                plain.coulomb + p.a + p.b * r.squared * r.inverse + screened};
    }
};

}  // namespace brisk
