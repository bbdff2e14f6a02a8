#pragma once

#include <numbers>

#include "physics/coefficient.h"
#include "physics/pair_term.h"

namespace brisk {

/// E = A (1 + cos(pi r/rc)). It stays finite at r = 0, and so pushes overlapping atoms apart.
struct SoftCosine {
    static constexpr std::string_view name = "soft";
    static constexpr std::array coefficients{Coefficient{"A", Mixing::geometric}};

    template <class Real>
    struct Parameters {
        Real a, wavenumber;
    };

    static Parameters<double> prepare(double a, const Range& range) { return {a, std::numbers::pi / range.cutoff}; }

    template <class Real>
    static PairTerm<Real> evaluate(const Distance<Real>& r, const Parameters<Real>& p) {
        const auto apart = r.squared > 0.0;
        const Real phase = select(apart, p.wavenumber * r.length, Real(0.0));
        return {.energy = p.a * (1.0 + cos(phase)),
                .force_over_r = select(apart, p.a * p.wavenumber * sin(phase) * r.inverse, Real(0.0))};
    }
};

}  // namespace brisk
