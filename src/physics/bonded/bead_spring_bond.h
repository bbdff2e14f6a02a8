#pragma once

#include "physics/bonded/fene_bond.h"
#include "physics/pair/lennard_jones.h"

namespace brisk {

/// Kremer and Grest's bond: a FENE spring and the repulsive part of Lennard-Jones, both in r - offset. So that a poor
/// start can relax, the spring is linear once its slack is under a tenth. At twice its limit the force is NaN.
struct BeadSpringBond {
    static constexpr int atom_count = 2;

    template <class Real>
    struct Parameters {
        FeneBond::Parameters<Real> spring;
        LennardJones::Parameters<Real> core;
        Real squared_core_range, core_depth, offset;
    };

    static Parameters<double> prepare(double longest, double stiffness, double epsilon, double sigma, double offset) {
        return {FeneBond::prepare(longest, stiffness), LennardJones::prepare(epsilon, sigma),
                std::cbrt(2.0) * square(sigma), epsilon, offset};
    }

    template <class Real>
    static ListedTerm<Real, 2> evaluate(const Arms<Real, 2>& arms, const Parameters<Real>& p) {
        const Extension<Real> r(arms[0]);
        const Real d = r.length - p.offset;
        const Real slack = 1.0 - square(d) * p.spring.inverse_squared_limit;
        const PairTerm<Real> spring = FeneBond::at_slack(select(slack > -3.0, max(slack, Real(0.1)), slack), p.spring);
        const PairTerm<Real> core = LennardJones::evaluate(Distance<Real>::from_squared(square(d)), p.core);
        const auto in_core = square(d) < p.squared_core_range;
        return {spring.energy + select(in_core, core.energy + p.core_depth, Real(0.0)),
                {r.pull(-d * (spring.force_over_r + select(in_core, core.force_over_r, Real(0.0))))}};
    }
};

}  // namespace brisk
