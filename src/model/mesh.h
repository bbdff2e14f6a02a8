#pragma once

#include <array>
#include <optional>
#include <vector>

#include "base/box.h"
#include "physics/spline.h"

namespace brisk {

/// How an atom is shared among mesh points along one edge. At u = fraction of the edge * size, point floor(u) + k gets
/// polynomial k of t = u - floor(u) - 1/2, for k below `support`.
struct MeshWindow {
    int support = 0;
    int degree = 0;
    std::vector<double> coefficients;  ///< [k][power], from the constant up.

    bool operator==(const MeshWindow&) const = default;
};

/// The Fourier transform S(k) of the long-range potential, as a table over 0 <= |k| < pieces.size() / inverse_spacing.
/// It is zero beyond.
struct MeshKernel {
    std::vector<Cubic<double>> pieces;
    double inverse_spacing = 0;
    bool has_pole = false;  ///< The table holds k^2 S(k), and k = 0 is left out.

    bool operator==(const MeshKernel&) const = default;
};

/// A long-range sum: E = 1/(2V) times the sum over all k of S(k) |sum of strength_j exp(i k r_j)|^2.
struct Mesh {
    enum class Part { coulomb, dispersion };

    Part part = Part::coulomb;
    Vec3i size;     ///< Each has no prime factor above 7.
    Vec3d spacing;  ///< The box's edges over `size`, as it was chosen. Zero if the size is to stay as the box grows.
    MeshWindow window;
    /// For each edge and each of its `size` wave numbers, 1 over the squared modulus of the window's transform.
    std::array<std::vector<double>, 3> deconvolution;
    MeshKernel kernel;
    std::vector<double> strengths;  ///< One for each atom: its charge times the root of the Coulomb constant, say.
    // ConstantTerms adds these; the back ends leave them out.
    double self_energy = 0;              ///< For a unit of squared strength.
    double net_energy_times_volume = 0;  ///< Of a uniform background that cancels the net strength.
    /// Adds the dipole term that isolates a slab from its images along z. It is the fraction of c at which the vacuum
    /// lies; heights are counted upward from there.
    std::optional<double> slab_gap;
    /// Adds vacuum above a box that is not periodic along c.
    double height_factor = 1;

    /// What the mesh repeats.
    Box cell(Box box) const {
        box.lengths.z *= height_factor;
        box.xz *= height_factor;
        box.yz *= height_factor;
        box.periodic[2] = true;
        return box;
    }

    bool operator==(const Mesh&) const = default;
};

}  // namespace brisk
