#pragma once

#include <numbers>

#include "physics/bonded/geometry.h"
#include "physics/spline.h"

namespace brisk {

/// A correction map (CMAP): a bicubic surface over the dihedrals phi of atoms 0-3 and psi of atoms 1-4, on a square
/// grid that starts at -pi. Patch (i, j) is the four pieces from first_piece + 4 (i size + j): the coefficients of the
/// powers of phi, as cubics in psi.
struct TorsionMap {
    static constexpr int atom_count = 5;

    template <class Real>
    struct Parameters {
        Real first_piece, size;
    };

    template <class Real, class Tables>
    static ListedTerm<Real, 5> evaluate(const Arms<Real, 5>& arms, const Parameters<Real>& p, const Tables& tables) {
        const Twist<Real> phi(arms[0], arms[1], arms[2]);
        const Twist<Real> psi(arms[1], arms[2], arms[3]);
        const Real inverse_spacing = p.size * (std::numbers::inv_pi / 2);
        const Real x = phi.angle() * inverse_spacing + 0.5 * p.size;
        const Real y = psi.angle() * inverse_spacing + 0.5 * p.size;
        // In this order a NaN gives patch 0, not an index out of range.
        const Real i = min(max(Real(0.0), floor(x)), p.size - 1.0);
        const Real j = min(max(Real(0.0), floor(y)), p.size - 1.0);

        const Real patch = p.first_piece + 4.0 * (i * p.size + j);
        const auto along_psi = [&](double power) {
            return evaluate_cubic<Real>(tables.piece(patch + power), y - j, inverse_spacing);
        };
        const std::array c{along_psi(0), along_psi(1), along_psi(2), along_psi(3)};
        const ValueAndSlope<Real> energy =
            evaluate_cubic<Real>({c[0].value, c[1].value, c[2].value, c[3].value}, x - i, inverse_spacing);
        const Real by_psi =
            evaluate_cubic<Real>({c[0].slope, c[1].slope, c[2].slope, c[3].slope}, x - i, inverse_spacing).value;

        const Arms<Real, 4> on_phi = phi.pulls(energy.slope);
        const Arms<Real, 4> on_psi = psi.pulls(by_psi);
        return {energy.value, {on_phi[0], on_phi[1] + on_psi[0], on_phi[2] + on_psi[1], on_psi[2]}};
    }
};

}  // namespace brisk
