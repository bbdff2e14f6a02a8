#pragma once

#include <cmath>
#include <span>
#include <vector>

namespace brisk::long_range {

using Vector = std::vector<double>;
using Columns = std::vector<Vector>;

struct QuadratureNode {
    double position, weight;
};

/// Gauss-Legendre nodes for an integral from 0 to 1.
std::vector<QuadratureNode> gauss_legendre(int count);

/// P_0(x) to P_degree(x).
Vector legendre_polynomials(int degree, double x);

struct EigenPair {
    double value;
    Vector vector;
};

/// Of a small symmetric matrix, with rising values.
std::vector<EigenPair> eigenpairs(Columns matrix);

/// Of a symmetric matrix of any size and low rank, but for values below about `negligible_share` of the largest.
std::vector<EigenPair> leading_eigenpairs(const Columns& matrix, double negligible_share);

/// The weights of `columns` whose sum comes closest to `target`.
Vector least_squares(Columns columns, Vector target);

double inner_product(std::span<const double> a, std::span<const double> b);

/// Adds `factor` times `other` to `sum`.
void add_multiple(Vector& sum, double factor, std::span<const double> other);

/// `coefficients` run from the constant up.
double horner(std::span<const double> coefficients, double x);

inline double sinc(double x) { return x == 0 ? 1 : std::sin(x) / x; }

}  // namespace brisk::long_range
