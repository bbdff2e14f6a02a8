#pragma once

#include "physics/pair/yukawa.h"

namespace brisk {

/// Debye-Hueckel screening: E = exp(-kappa r)/r.
struct Debye {
    static constexpr bool acts_on_charges = true;

    template <class Real>
    struct Parameters {
        Real kappa;
    };

    template <class Real>
    static PairTerm<Real> evaluate(const Distance<Real>& r, const Parameters<Real>& p) {
        return Yukawa::evaluate(r, Yukawa::Parameters<Real>{p.kappa, Real(1.0)});
    }
};

}  // namespace brisk
