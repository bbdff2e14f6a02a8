#pragma once

#include "base/vec3.h"

// The lavaMD benchmark. For each particle i, and each j in its box or a neighbouring one, itself included:
//
//     e = exp(-2 alpha^2 (v_i + v_j - r_i . r_j));    potential_i += q_j e;    force_i += 2 q_j e (r_i - r_j)
//
// The force is found as 2 (r_i sum q_j e - sum q_j r_j e), which leaves a pair eight operations and its exponential.
// The v terms stay in the exponent: taken out as factors, they and exp(r_i . r_j) could overflow where e does not.

namespace brisk::lavamd {

constexpr int particles_per_box = 100;
constexpr double alpha = 0.5;

template <class Real>
struct Particle {
    Real v;
    Vec3<Real> position;
    Real charge;
};

template <class Real>
struct Result {
    Real potential;
    Vec3<Real> force;
};

/// A particle as i.
template <class Real>
struct Target {
    Real offset;
    Vec3<Real> position;
};

/// Charges, and their products with positions.
template <class Real>
struct Moments {
    Real charge;
    Vec3<Real> dipole;
};

/// A particle as j.
template <class Real>
struct Source {
    Real offset;
    Vec3<Real> slope;
    Moments<Real> moments;
};

// Exponents are multiplied by `stretch`, for an exponential of another base than e.

template <class Real>
Target<Real> as_target(const Particle<Real>& particle, double stretch) {
    return {particle.v * (-2 * alpha * alpha * stretch), particle.position};
}

template <class Real>
Source<Real> as_source(const Particle<Real>& particle, double stretch) {
    return {.offset = as_target(particle, stretch).offset,
            .slope = Real(2 * alpha * alpha * stretch) * particle.position,
            .moments = {particle.charge, particle.charge * particle.position}};
}

template <class Real, class Exponential>
Moments<Real> add_pair(const Moments<Real>& sums, const Target<Real>& i, const Source<Real>& j,
                       const Exponential& exponential) {
    const Real e = exponential(i.offset + j.offset + i.position.x * j.slope.x + i.position.y * j.slope.y +
                               i.position.z * j.slope.z);
    return {sums.charge + e * j.moments.charge, sums.dipole + e * j.moments.dipole};
}

template <class Real>
Result<Real> result_of(const Moments<Real>& sums, const Vec3<Real>& position) {
    return {sums.charge, Real(2.0) * (sums.charge * position - sums.dipole)};
}

}  // namespace brisk::lavamd
