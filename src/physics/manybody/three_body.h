#pragma once

#include "base/vec3.h"
#include "physics/pair_term.h"
#include "physics/spline.h"

// A three-body form gives each atom i, for each neighbour j, the energy
//
//     bond(r_ij, zeta_ij)    with    zeta_ij = sum over neighbours k other than j of triplet(r_ij, r_ik, cos jik).
//
// It has parameters for each ordered Pair (i, j) and each Triplet (i, j, k), and the functions `fade`, `triplet` and
// `bond`. Loops call them through the templates below.

namespace brisk {

/// A neighbour, as the centre atom sees it.
template <class Real>
struct Leg {
    Vec3<Real> direction;  ///< From the centre, of length one.
    Real length, inverse;
    ValueAndSlope<Real> fade;  ///< The form's cut-off function.
};

/// A term of zeta and its derivatives.
template <class Real>
struct TripletTerm {
    Real value, by_length_j, by_length_k, by_cosine;
};

template <class Real>
struct BondTerm {
    Real energy;
    Real neighbour_energy;  ///< The part of `energy` that counts as atom j's; the rest is atom i's.
    Real by_length, by_zeta;
};

/// The centre atom takes minus their sum.
template <class Real>
struct TripletForces {
    Vec3<Real> on_j, on_k;
};

template <class Form, class Real>
using PairParameters = typename Form::Pair::template Parameters<Real>;

template <class Form, class Real>
using TripletParameters = typename Form::Triplet::template Parameters<Real>;

/// `to_neighbour` is x_j - x_i.
template <class Form, class Real>
Leg<Real> make_leg(const Vec3<Real>& to_neighbour, const PairParameters<Form, Real>& p) {
    const auto r = Distance<Real>::from_squared(squared_length(to_neighbour));
    return {r.inverse * to_neighbour, r.length, r.inverse, Form::fade(r.length, p)};
}

template <class Form, class Real>
Real zeta_term(const Leg<Real>& j, const Leg<Real>& k, const TripletParameters<Form, Real>& p) {
    return Form::triplet(j, k, dot(j.direction, k.direction), p).value;
}

/// The force on j from stretching the bond at fixed zeta. The centre atom takes its opposite.
template <class Real>
Vec3<Real> bond_force(const Leg<Real>& j, const BondTerm<Real>& bond) {
    return -bond.by_length * j.direction;
}

/// The forces through k's term in the zeta of the bond to j.
template <class Form, class Real>
TripletForces<Real> triplet_forces(const Leg<Real>& j, const Leg<Real>& k, const Real& by_zeta,
                                   const TripletParameters<Form, Real>& p) {
    const Real cosine = dot(j.direction, k.direction);
    const TripletTerm<Real> term = Form::triplet(j, k, cosine, p);
    const auto force = [&](const Leg<Real>& moved, const Leg<Real>& other, const Real& by_length) {
        const Real turn = -(by_zeta * term.by_cosine) * moved.inverse;
        return turn * other.direction - (turn * cosine + by_zeta * by_length) * moved.direction;
    };
    return {force(j, k, term.by_length_j), force(k, j, term.by_length_k)};
}

}  // namespace brisk
