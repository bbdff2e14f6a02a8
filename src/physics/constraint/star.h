#pragma once

#include "physics/constraint/correction.h"

namespace brisk {

/// Atom 0 with `Ends` atoms at fixed distances from it, such as a carbon and its hydrogens.
template <int Ends>
struct Star {
    static constexpr int atom_count = Ends + 1;

    template <class Real>
    struct Parameters {
        std::array<Real, atom_count> inverse_masses;
        std::array<Real, Ends> squared_lengths;
    };

    /// Newton's method. It reaches rounding error while bonds turn by up to 30 degrees in a step.
    template <class Real>
    static Correction<Real, atom_count> constrain_positions(const ClusterArms<Real, atom_count>& arms,
                                                            const ClusterArms<Real, atom_count>& moved,
                                                            const Parameters<Real>& p) {
        ClusterArms<Real, atom_count> impulses{};
        ClusterArms<Real, atom_count> bonds = moved;
        std::array<Real, Ends> shortfall = shortfalls(bonds, p);
        for (int round = 0; round < (is_single<Real>() ? 3 : 5); ++round) {
            const std::array<Real, Ends> push = solve_small<Real, Ends>(response(bonds, arms, p), shortfall);
            Vec3<Real> recoil{};
#pragma GCC unroll 4
            for (int k = 0; k < Ends; ++k) {
                impulses[k] += push[k] * arms[k];
                recoil += impulses[k];
            }
#pragma GCC unroll 4
            for (int k = 0; k < Ends; ++k) {
                bonds[k] = moved[k] + (p.inverse_masses[k + 1] * impulses[k] + p.inverse_masses[0] * recoil);
            }
            shortfall = shortfalls(bonds, p);
        }
        Real error = abs(shortfall[0]);
#pragma GCC unroll 4
        for (int k = 1; k < Ends; ++k) {
            error += abs(shortfall[k]);
        }
        auto correction = Correction<Real, atom_count>::balancing(
            impulses, p.inverse_masses, error / (worst_relative_error * p.squared_lengths[0]));
#pragma GCC unroll 4
        for (int k = 0; k < Ends; ++k) {
            correction.levers[k] = nominal_lever(arms[k], p.squared_lengths[k]);
        }
        return correction;
    }

    template <class Real>
    static Correction<Real, atom_count> constrain_velocities(const ClusterArms<Real, atom_count>& arms,
                                                             const ClusterArms<Real, atom_count>& velocities,
                                                             const Parameters<Real>& p) {
        std::array<Real, Ends> closing;
#pragma GCC unroll 4
        for (int k = 0; k < Ends; ++k) {
            closing[k] = -dot(arms[k], velocities[k]);
        }
        const std::array<Real, Ends> push = solve_small<Real, Ends>(response(arms, arms, p), closing);
        ClusterArms<Real, atom_count> impulses;
#pragma GCC unroll 4
        for (int k = 0; k < Ends; ++k) {
            impulses[k] = push[k] * arms[k];
        }
        return Correction<Real, atom_count>::balancing(impulses, p.inverse_masses, Real(0.0));
    }

private:
    static constexpr double worst_relative_error = 1e-3;

    /// Half of what each squared length lacks.
    template <class Real>
    static std::array<Real, Ends> shortfalls(const ClusterArms<Real, atom_count>& bonds, const Parameters<Real>& p) {
        std::array<Real, Ends> result;
#pragma GCC unroll 4
        for (int k = 0; k < Ends; ++k) {
            result[k] = 0.5 * (p.squared_lengths[k] - squared_length(bonds[k]));
        }
        return result;
    }

    /// How half the squared length of bond k grows with an impulse of arm j on end j.
    template <class Real>
    static std::array<std::array<Real, Ends>, Ends> response(const ClusterArms<Real, atom_count>& bonds,
                                                             const ClusterArms<Real, atom_count>& arms,
                                                             const Parameters<Real>& p) {
        std::array<std::array<Real, Ends>, Ends> matrix;
#pragma GCC unroll 4
        for (int k = 0; k < Ends; ++k) {
#pragma GCC unroll 4
            for (int j = 0; j < Ends; ++j) {
                const Real weight = j == k ? p.inverse_masses[0] + p.inverse_masses[k + 1] : p.inverse_masses[0];
                matrix[k][j] = weight * dot(bonds[k], arms[j]);
            }
        }
        return matrix;
    }
};

}  // namespace brisk
