#pragma once

#include <numbers>

#include "physics/pair_term.h"

namespace brisk {

/// Ewald's real-space term: E = erfc(beta r)/r. With ShiftedForce it is also the damped shifted force and Wolf's sum.
struct Ewald {
    static constexpr bool acts_on_charges = true;
    static constexpr bool acts_on_excluded_pairs = true;

    template <class Real>
    struct Parameters {
        Real beta, beta_squared, beta_cubed;
    };

    static Parameters<double> prepare(double beta) { return {beta, square(beta), cube(beta)}; }

    static double smooth_term_at_zero(const Parameters<double>& p) { return -2 * std::numbers::inv_sqrtpi * p.beta; }

    template <class Real>
    static PairTerm<Real> evaluate(const Distance<Real>& r, const Parameters<Real>& p) {
        const Real z = p.beta_squared * r.squared;
        if (is_single<Real>()) {
            return approximate(r, p, z);
        }
        const Real energy = erfc(p.beta * r.length) * r.inverse;
        return {energy, (energy + (2 * std::numbers::inv_sqrtpi) * p.beta * exp(-z)) * r.inverse_squared};
    }

private:
    /// Minimax rational fits, in z = (beta r)^2 up to 16, of erf(beta r)/(beta r) and of -2 times its derivative, with
    /// relative errors of 3e-8 and 3e-7. Beyond that the term is below those errors.
    template <class Real>
    static PairTerm<Real> approximate(const Distance<Real>& r, const Parameters<Real>& p, const Real& z) {
        const Real smooth_energy =
            polynomial(z, 1.128379139, 1.935535803e-1, 5.310287266e-2, 3.883714105e-3, 2.845750906e-4, 1.986725494e-6) /
            polynomial(z, 1.0, 5.048649466e-1, 1.153535243e-1, 1.520798461e-2, 1.185662907e-3, 3.742007236e-5);
        const Real smooth_force =
            polynomial(z, 7.522529730e-1, 1.126831272e-3, 1.711655873e-2, 6.410452706e-4, 5.556633396e-5) /
            polynomial(z, 1.0, 6.015059155e-1, 1.693304512e-1, 2.919665475e-2, 3.266387514e-3, 2.631728625e-4,
                       4.008990144e-6);
        const auto fitted = z < 16.0;
        return {select(fitted, r.inverse - p.beta * smooth_energy, Real(0.0)),
                select(fitted, r.inverse * r.inverse_squared - p.beta_cubed * smooth_force, Real(0.0))};
    }
};

}  // namespace brisk
