#pragma once

#include "physics/modifier/charmm_switch.h"
#include "physics/pair/lennard_jones.h"

namespace brisk {

/// Lennard-Jones with the energy of Steinbach and Brooks's force switch. The force is the plain one times CHARMM's
/// cubic switch, which is close to the derivative of that energy between the two radii, and equal to it inside.
struct SteinbachLennardJones {
    template <class Real>
    struct Parameters {
        LennardJones::Parameters<Real> core;
        CharmmSwitch::Parameters<Real> fade;
        Real inner_squared, inverse_inner3, inverse_cutoff3, gain6, gain12;
    };

    static Parameters<double> prepare(double epsilon, double sigma, const Range& range) {
        const double ratio3 = cube(range.inner / range.cutoff);
        return {LennardJones::prepare(epsilon, sigma),
                CharmmSwitch{.force_is_gradient = false}.over(range),
                square(range.inner),
                1 / cube(range.inner),
                1 / cube(range.cutoff),
                1 / (1 - ratio3),
                1 / (1 - square(ratio3))};
    }

    template <class Real>
    static PairTerm<Real> evaluate(const Distance<Real>& r, const Parameters<Real>& p) {
        const auto inside = r.squared < p.inner_squared;
        // The switched form of x^2, for x = 1/r^3 or 1/r^6.
        const auto switched = [&](const Real& x, const Real& at_inner, const Real& at_cutoff, const Real& gain) {
            return select(inside, square(x) - at_inner * at_cutoff, gain * square(x - at_cutoff));
        };
        const Real inverse_r3 = r.inverse * r.inverse_squared;
        const Real repulsion =
            switched(square(inverse_r3), square(p.inverse_inner3), square(p.inverse_cutoff3), p.gain12);
        const Real attraction = switched(inverse_r3, p.inverse_inner3, p.inverse_cutoff3, p.gain6);
        return {.energy = p.core.twelve_c12 * (1.0 / 12) * repulsion - p.core.six_c6 * (1.0 / 6) * attraction,
                .force_over_r = LennardJones::evaluate(r, p.core).force_over_r * CharmmSwitch::factor(r, p.fade)};
    }
};

}  // namespace brisk
