#pragma once

#include "base/tensor.h"
#include "physics/spline.h"

namespace brisk {

/// The wave number of a transform's entry `index`, from -size/2 (left out) to size/2.
constexpr int signed_wave_number(int index, int size) { return 2 * index > size ? index - size : index; }

/// A mesh kernel at one wave vector k. With rho the transform of the spread strengths, and D the product of the three
/// deconvolution factors over the volume, the transform of the potential is D kernel rho. The wave adds
/// D |rho|^2 / 2 times `kernel` to the energy, and the same times `virial(k)` to the virial.
template <class Real>
struct Wave {
    Real kernel;
    Real slope_over_k;

    Symmetric<Real> virial(const Vec3<Real>& k) const {
        const Vec3<Real> along = slope_over_k * k;
        return {kernel + along.x * k.x, kernel + along.y * k.y, kernel + along.z * k.z,
                along.x * k.y,          along.x * k.z,          along.y * k.z};
    }
};

/// `tables.piece(index)` gives the pieces of a MeshKernel, whose other members are the arguments before it.
template <class Real, class Tables>
Wave<Real> evaluate_wave(const Real& k_squared, const Real& piece_count, const Real& inverse_spacing, bool has_pole,
                         const Tables& tables) {
    const Real inverse_k = select(k_squared > 0.0, rsqrt(k_squared), Real(0.0));
    const Real position = k_squared * inverse_k * inverse_spacing;
    const Real piece = min(piece_count - 1.0, floor(position));
    const auto entry = evaluate_cubic<Real>(tables.piece(piece), position - piece, inverse_spacing);
    const auto in_table = position < piece_count;
    const Real value = select(in_table, entry.value, Real(0.0));
    const Real slope_over_k = select(in_table, entry.slope * inverse_k, Real(0.0));
    if (!has_pole) {
        return {value, slope_over_k};
    }
    const Real kernel = value * square(inverse_k);
    return {kernel, (slope_over_k - 2.0 * kernel) * square(inverse_k)};
}

}  // namespace brisk
