#pragma once

#include "physics/coefficient.h"
#include "physics/pair_term.h"

namespace brisk {

/// Yukawa: E = A exp(-kappa r)/r.
struct Yukawa {
    static constexpr std::string_view name = "yukawa";
    static constexpr std::array coefficients{Coefficient{"kappa", Mixing::shared}, Coefficient{"A", Mixing::energy}};

    template <class Real>
    struct Parameters {
        Real kappa, a;
    };

    static Parameters<double> prepare(double kappa, double a) { return {kappa, a}; }

    template <class Real>
    static PairTerm<Real> evaluate(const Distance<Real>& r, const Parameters<Real>& p) {
        const Real energy = p.a * exp(-(p.kappa * r.length)) * r.inverse;
        return {energy, energy * (p.kappa + r.inverse) * r.inverse};
    }
};

}  // namespace brisk
