#pragma once

#include "physics/manybody/three_body.h"

namespace brisk {

/// Stillinger-Weber: each pair has A epsilon (B (sigma/r)^p - (sigma/r)^q) exp(sigma/(r - a sigma)), and each angle
/// lambda epsilon (cos - cos0)^2 times exp(gamma sigma/(r - a sigma)) for both of its legs.
struct StillingerWeber {
    struct Pair {
        template <class Real>
        struct Parameters {
            Real a_epsilon, b, p, q, sigma, a_sigma, gamma_sigma;
        };
    };

    struct Triplet {
        template <class Real>
        struct Parameters {
            Real lambda_epsilon, cosine0;
        };
    };

    template <class Real>
    static ValueAndSlope<Real> fade(const Real& r, const Pair::Parameters<Real>& p) {
        return decay(r, p.gamma_sigma, p);
    }

    template <class Real>
    static TripletTerm<Real> triplet(const Leg<Real>& j, const Leg<Real>& k, const Real& cosine,
                                     const Triplet::Parameters<Real>& p) {
        const Real strain = cosine - p.cosine0;
        const Real stress = p.lambda_epsilon * strain;
        const Real bending = stress * strain;
        const Real fades = j.fade.value * k.fade.value;
        return {bending * fades, bending * j.fade.slope * k.fade.value, bending * j.fade.value * k.fade.slope,
                2.0 * stress * fades};
    }

    /// Each pair and each angle turns up twice. The three atoms of an angle share its energy equally.
    template <class Real>
    static BondTerm<Real> bond(const Leg<Real>& j, const Real& zeta, const Pair::Parameters<Real>& p) {
        const Real log_ratio = log(p.sigma * j.inverse);
        const Real repulsion = p.b * exp(p.p * log_ratio);
        const Real attraction = exp(p.q * log_ratio);
        const ValueAndSlope<Real> cut = decay(j.length, p.sigma, p);
        const Real half = 0.5 * p.a_epsilon;
        const Real pair = half * (repulsion - attraction) * cut.value;
        return {.energy = pair + 0.5 * zeta,
                .neighbour_energy = 0.5 * pair + (1.0 / 3) * zeta,
                .by_length = half * ((repulsion - attraction) * cut.slope +
                                     (p.q * attraction - p.p * repulsion) * j.inverse * cut.value),
                .by_zeta = Real(0.5)};
    }

private:
    /// exp(width/(r - a sigma)). Rounding may put r at the pole or past it.
    template <class Real>
    static ValueAndSlope<Real> decay(const Real& r, const Real& width, const Pair::Parameters<Real>& p) {
        const Real inverse_gap = 1.0 / min(r - p.a_sigma, -1e-7 * p.a_sigma);
        const Real exponent = width * inverse_gap;
        const Real value = exp(max(exponent, Real(-80.0)));
        return {value, -(value * exponent * inverse_gap)};
    }
};

}  // namespace brisk
