#pragma once

#include "physics/listed_term.h"
#include "physics/pair/lennard_jones.h"

namespace brisk {

/// Lennard-Jones and Coulomb without a cut-off, as for 1-4 pairs: E = c12/r^12 - c6/r^6 + q/r.
struct ExplicitPair {
    static constexpr int atom_count = 2;

    template <class Real>
    struct Parameters {
        LennardJones::Parameters<Real> van_der_waals;
        Real charges;
    };

    /// `charges` is the product of both, the Coulomb constant and any weight.
    static Parameters<double> prepare(double c6, double c12, double charges) { return {{12 * c12, 6 * c6}, charges}; }

    template <class Real>
    static ListedTerm<Real, 2> evaluate(const Arms<Real, 2>& arms, const Parameters<Real>& p) {
        const auto r = Distance<Real>::from_squared(squared_length(arms[0]));
        const PairTerm<Real> term = LennardJones::evaluate(r, p.van_der_waals);
        const Real coulomb = p.charges * r.inverse;
        return {term.energy, {(term.force_over_r + coulomb * r.inverse_squared) * arms[0]}, coulomb};
    }
};

}  // namespace brisk
