#pragma once

#include <numbers>

#include "physics/manybody/three_body.h"

namespace brisk {

/// Tersoff: each bond has f(r) (A exp(-lambda1 r) - b B exp(-lambda2 r))/2, with b = (1 + (beta zeta)^n)^(-1/2n) and
/// terms f(r_ik) g(cos) exp((lambda3 (r_ij - r_ik))^m) in zeta, where g = gamma (1 + c^2/d^2 - c^2/(d^2 + (cos -
/// cos0)^2)).
struct Tersoff {
    /// f falls from 1 at R - D to 0 at R + D as half a sine wave.
    template <class Real>
    struct Taper {
        Real end, wavenumber;
    };

    struct Pair {
        template <class Real>
        struct Parameters {
            Taper<Real> taper;
            Real a, lambda1, b, lambda2, beta, n;
        };
    };

    struct Triplet {
        template <class Real>
        struct Parameters {
            Taper<Real> taper;
            Real gamma, gamma_c2_over_d2, d_squared, cosine0;
            Real linear, cubic;  ///< lambda3^m for the power that m names, and zero for the other.
        };
    };

    static Taper<double> prepare_taper(double middle, double half_width) {
        return {middle + half_width, std::numbers::pi / (4 * max(half_width, 1e-12))};
    }

    template <class Real>
    static ValueAndSlope<Real> fade(const Real& r, const Pair::Parameters<Real>& p) {
        return taper(r, p.taper);
    }

    template <class Real>
    static TripletTerm<Real> triplet(const Leg<Real>& j, const Leg<Real>& k, const Real& cosine,
                                     const Triplet::Parameters<Real>& p) {
        // g with its two large terms joined, as c^2/d^2 is 4e7 for silicon.
        const Real strain = cosine - p.cosine0;
        const Real inverse = 1.0 / (p.d_squared + square(strain));
        const Real common = p.gamma_c2_over_d2 * strain * inverse;
        const Real angular = p.gamma + common * strain;
        const Real angular_slope = 2.0 * common * (p.d_squared * inverse);

        const Real difference = j.length - k.length;
        const Real cubic = p.cubic * square(difference);
        const Real radial = exp(min(max((p.linear + cubic) * difference, Real(-69.0)), Real(69.0)));

        const ValueAndSlope<Real> cut = taper(k.length, p.taper);
        const Real value = cut.value * radial * angular;
        const Real by_difference = value * (p.linear + 3.0 * cubic);
        return {value, by_difference, cut.slope * radial * angular - by_difference, cut.value * radial * angular_slope};
    }

    template <class Real>
    static BondTerm<Real> bond(const Leg<Real>& j, const Real& zeta, const Pair::Parameters<Real>& p) {
        const ValueAndSlope<Real> order = bond_order(zeta, p);
        const Real repulsion = 0.5 * p.a * exp(-(p.lambda1 * j.length));
        const Real attraction = 0.5 * p.b * exp(-(p.lambda2 * j.length));
        const Real uncut = repulsion - order.value * attraction;
        return {.energy = j.fade.value * uncut,
                .neighbour_energy = 0.5 * j.fade.value * uncut,
                .by_length = j.fade.slope * uncut +
                             j.fade.value * (p.lambda2 * order.value * attraction - p.lambda1 * repulsion),
                .by_zeta = -(j.fade.value * attraction * order.slope)};
    }

private:
    /// As the square of a sine, which keeps its digits near zero.
    template <class Real>
    static ValueAndSlope<Real> taper(const Real& r, const Taper<Real>& p) {
        constexpr double quarter_turn = std::numbers::pi / 2;
        const Real phase = min(max((p.end - r) * p.wavenumber, Real(0.0)), Real(quarter_turn));
        const auto tapering = phase < quarter_turn;
        const Real sine = sin(phase);
        return {select(tapering, square(sine), Real(1.0)),
                select(tapering, -2.0 * p.wavenumber * sine * cos(phase), Real(0.0))};
    }

    /// Through the logarithm of x = (beta zeta)^n, since x itself overflows for the usual n of 23.
    template <class Real>
    static ValueAndSlope<Real> bond_order(const Real& zeta, const Pair::Parameters<Real>& p) {
        constexpr double negligible = 1e-30;
        const auto crowded = p.beta * zeta > negligible;
        const Real base = max(p.beta * zeta, Real(negligible));
        const Real log_x = p.n * log(base);
        const Real lesser = exp(max(-abs(log_x), Real(-80.0)));  // x or 1/x
        const Real order = exp(-0.5 * (max(log_x, Real(0.0)) + log(1.0 + lesser)) / p.n);
        const Real saturation = select(log_x > 0.0, Real(1.0), lesser) / (1.0 + lesser);
        return {select(crowded, order, Real(1.0)),
                select(crowded, -0.5 * order * saturation * (p.beta / base), Real(0.0))};
    }
};

}  // namespace brisk
