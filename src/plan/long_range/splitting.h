#pragma once

#include <span>
#include <vector>

#include "base/box.h"
#include "model/mesh.h"
#include "plan/long_range/numerics.h"
#include "plan/long_range/window.h"

namespace brisk::long_range {

/// A potential between unit strengths, cut into a far field for the mesh and a near field for pairs.
struct Splitting {
    /// Minus the far field, as a table in r^2. Beyond its end the near field is zero.
    std::vector<Cubic<double>> smooth_term;
    double inverse_spacing = 0;
    MeshKernel kernel;
    double near_integral = 0;  ///< Over all space, if the kernel has a pole.
};

/// A far field of 1/r beyond the cut-off, whose force inside is x g(x^2) / cutoff^2 with x = r / cutoff.
struct PolynomialField {
    double cutoff = 0;
    Vector g;  ///< From the constant up. They add up to one, which makes the force continuous.

    int degree() const { return static_cast<int>(g.size()) - 1; }
    /// Minus its potential, as a polynomial in r^2.
    Vector smooth_term() const;
};

/// The beta at which erfc(beta r) has fallen to `tolerance` at the cut-off.
double coulomb_beta(double cutoff, double tolerance);

/// The same for the share of 1/r^6 that is left in real space.
double dispersion_beta(double cutoff, double tolerance);

Splitting gaussian_coulomb(double beta);

/// Of -sign / r^6.
Splitting gaussian_dispersion(double beta, double sign);

/// The kernel is the exact transform of the polynomial, so no degree leaves an error of fitting.
Splitting polynomial_coulomb(const PolynomialField& field, double longest_wave_vector);

/// The length of the longest wave vector of a mesh.
double longest_wave_vector(const Box& box, const Vec3i& size);

/// The wave vector with those wave numbers along the three edges.
Vec3d wave_vector(const Box& box, const Vec3d& numbers);

/// The next size that has no prime factor above 7.
int smooth_size(int least);

Mesh make_mesh(const Splitting& splitting, const Window& window, const Vec3i& size, std::vector<double> strengths);

}  // namespace brisk::long_range
