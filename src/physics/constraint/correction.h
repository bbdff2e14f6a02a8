#pragma once

#include <array>

#include "base/tensor.h"
#include "physics/number.h"

namespace brisk {

// A cluster form holds `atom_count` atoms together. It has `Parameters<Real>` like a pair form, and
//     static Correction<Real, atom_count> constrain_positions(arms, moved_arms, parameters)
//     static Correction<Real, atom_count> constrain_velocities(arms, relative_velocities, parameters)
// Impulses lie along `arms`, which are those at the last forces.

/// A bond's force acts over its constrained length, even in a starting state whose `arm` is a little off.
template <class Real>
Real nominal_lever(const Vec3<Real>& arm, const Real& squared_bond_length) {
    return squared_bond_length * rsqrt(squared_bond_length * squared_length(arm));
}

/// Entry k belongs to atom k + 1, and is relative to atom 0.
template <class Real, int AtomCount>
using ClusterArms = std::array<Vec3<Real>, AtomCount - 1>;

template <class Real, int AtomCount>
struct Correction {
    std::array<Vec3<Real>, AtomCount> impulses;  ///< Mass times shift. They add up to zero.
    std::array<Vec3<Real>, AtomCount> shifts;    ///< Of positions or of velocities; zero for a frozen atom.
    Real failure;  ///< The constraints are met if this is less than one. It is NaN in some failures.
    std::array<Real, AtomCount - 1> levers;  ///< What the virial multiplies each arm by.

    /// From the impulses on all atoms but the first.
    static Correction balancing(const ClusterArms<Real, AtomCount>& on_others,
                                const std::array<Real, AtomCount>& inverse_masses, const Real& failure) {
        Correction result{.failure = failure};
        result.impulses[0] = -on_others[0];
        result.impulses[1] = on_others[0];
#pragma GCC unroll 4
        for (int k = 2; k < AtomCount; ++k) {
            result.impulses[0] -= on_others[k - 1];
            result.impulses[k] = on_others[k - 1];
        }
#pragma GCC unroll 5
        for (int k = 0; k < AtomCount; ++k) {
            result.shifts[k] = inverse_masses[k] * result.impulses[k];
        }
#pragma GCC unroll 4
        for (int k = 1; k < AtomCount; ++k) {
            result.levers[k - 1] = Real(1.0);
        }
        return result;
    }

    /// The sum of position times impulse.
    Symmetric<Real> virial(const ClusterArms<Real, AtomCount>& arms) const {
        Symmetric<Real> sum = outer(levers[0] * arms[0], impulses[1]);
#pragma GCC unroll 4
        for (int k = 2; k < AtomCount; ++k) {
            sum += outer(levers[k - 1] * arms[k - 1], impulses[k]);
        }
        return sum;
    }
};

/// Gaussian elimination. The matrices of constraints are nearly positive definite, so they need no pivoting.
template <class Real, int Size>
std::array<Real, Size> solve_small(std::array<std::array<Real, Size>, Size> matrix, std::array<Real, Size> right) {
#pragma GCC unroll 4
    for (int pivot = 0; pivot < Size; ++pivot) {
        matrix[pivot][pivot] = 1.0 / matrix[pivot][pivot];
#pragma GCC unroll 4
        for (int row = pivot + 1; row < Size; ++row) {
            const Real factor = matrix[row][pivot] * matrix[pivot][pivot];
#pragma GCC unroll 4
            for (int column = pivot + 1; column < Size; ++column) {
                matrix[row][column] -= factor * matrix[pivot][column];
            }
            right[row] -= factor * right[pivot];
        }
    }
#pragma GCC unroll 4
    for (int row = Size - 1; row >= 0; --row) {
#pragma GCC unroll 4
        for (int column = row + 1; column < Size; ++column) {
            right[row] -= matrix[row][column] * right[column];
        }
        right[row] = right[row] * matrix[row][row];
    }
    return right;
}

}  // namespace brisk
