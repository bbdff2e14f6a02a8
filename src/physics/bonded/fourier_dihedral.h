#pragma once

#include "physics/bonded/geometry.h"
#include "physics/bonded/torsion_series.h"

namespace brisk {

/// E = a0 plus the sum of a_n cos(n phi) + b_n sin(n phi) for n up to `Order`. One such term holds all the periodic
/// terms on four atoms, and needs no trigonometric function.
template <int Order>
struct FourierDihedral {
    static constexpr int atom_count = 4;
    static constexpr int order = Order;

    template <class Real>
    struct Parameters {
        Real constant;
        std::array<Real, Order> of_cosine, of_sine;
    };

    /// The series must be of no higher order.
    static Parameters<double> prepare(const TorsionSeries& series) {
        Parameters<double> p{.constant = series.of_cosine[0]};
        std::copy_n(series.of_cosine.begin() + 1, Order, p.of_cosine.begin());
        std::copy_n(series.of_sine.begin() + 1, Order, p.of_sine.begin());
        return p;
    }

    template <class Real>
    static ListedTerm<Real, 4> evaluate(const Arms<Real, 4>& arms, const Parameters<Real>& p) {
        const Twist<Real> twist(arms[0], arms[1], arms[2]);
        Real energy = p.constant;
        Real slope(0.0);
        Real cosine = twist.cosine;
        Real sine = twist.sine;
#pragma GCC unroll 8
        for (int k = 0; k < Order; ++k) {
            energy = energy + p.of_cosine[k] * cosine + p.of_sine[k] * sine;
            slope = slope + (k + 1.0) * (p.of_sine[k] * cosine - p.of_cosine[k] * sine);
            const Real next_cosine = cosine * twist.cosine - sine * twist.sine;
            sine = sine * twist.cosine + cosine * twist.sine;
            cosine = next_cosine;
        }
        return {energy, twist.pulls(slope)};
    }
};

using ShortFourierDihedral = FourierDihedral<3>;
using LongFourierDihedral = FourierDihedral<TorsionSeries::highest_order>;

}  // namespace brisk
