#include "plan/long_range/numerics.h"

#include <algorithm>
#include <numbers>
#include <numeric>

namespace brisk::long_range {
namespace {

void rotate(double& a, double& b, double cosine, double sine) {
    const double turned = cosine * a - sine * b;
    b = sine * a + cosine * b;
    a = turned;
}

/// One step of Jacobi's method: the rotation that clears element (p, q).
void clear_element(Columns& matrix, Columns& vectors, std::size_t p, std::size_t q) {
    const double cotangent = (matrix[q][q] - matrix[p][p]) / (2 * matrix[p][q]);
    const double tangent = std::copysign(1.0, cotangent) / (std::abs(cotangent) + std::hypot(cotangent, 1.0));
    const double cosine = 1 / std::hypot(tangent, 1.0);
    const double sine = tangent * cosine;
    for (std::size_t k = 0; k < matrix.size(); ++k) {
        rotate(matrix[p][k], matrix[q][k], cosine, sine);
        rotate(vectors[p][k], vectors[q][k], cosine, sine);
    }
    for (Vector& column : matrix) {
        rotate(column[p], column[q], cosine, sine);
    }
    matrix[p][q] = matrix[q][p] = 0;
}

/// Spans the columns, but for parts below `negligible_share` of the longest.
Columns orthonormal_basis(Columns columns, double negligible_share) {
    const auto length = [](const Vector& column) { return std::sqrt(inner_product(column, column)); };
    const double negligible = negligible_share * length(*std::ranges::max_element(columns, {}, length));
    Columns basis;
    for (;;) {
        const Vector& longest = *std::ranges::max_element(columns, {}, length);
        if (!(length(longest) > negligible)) {
            return basis;
        }
        Vector direction(longest.size());
        add_multiple(direction, 1 / length(longest), longest);
        // Much has cancelled in a short column, so it is no longer quite normal to the others.
        for (const Vector& earlier : basis) {
            add_multiple(direction, -inner_product(earlier, direction), earlier);
        }
        for (Vector& column : columns) {
            add_multiple(column, -inner_product(direction, column), direction);
        }
        basis.push_back(std::move(direction));
    }
}

}  // namespace

Vector legendre_polynomials(int degree, double x) {
    Vector values(degree + 1, 1);
    for (int n = 1; n <= degree; ++n) {
        values[n] = n == 1 ? x : ((2 * n - 1) * x * values[n - 1] - (n - 1) * values[n - 2]) / n;
    }
    return values;
}

std::vector<QuadratureNode> gauss_legendre(int count) {
    std::vector<QuadratureNode> nodes;
    for (int index = 0; index < count; ++index) {
        double x = -std::cos(std::numbers::pi * (index + 0.75) / (count + 0.5));
        double slope = 0;
        for (int newton_step = 0; newton_step < 5; ++newton_step) {
            const Vector p = legendre_polynomials(count, x);
            slope = count * (p[count - 1] - x * p[count]) / (1 - x * x);
            x -= p[count] / slope;
        }
        nodes.push_back({(x + 1) / 2, 1 / ((1 - x * x) * slope * slope)});
    }
    return nodes;
}

std::vector<EigenPair> eigenpairs(Columns matrix) {
    const std::size_t size = matrix.size();
    Columns vectors(size, Vector(size));
    double squared_norm = 0;
    for (std::size_t k = 0; k < size; ++k) {
        vectors[k][k] = 1;
        squared_norm += inner_product(matrix[k], matrix[k]);
    }
    const double negligible = 1e-15 * std::sqrt(squared_norm);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (std::size_t p = 0; p < size; ++p) {
            for (std::size_t q = p + 1; q < size; ++q) {
                if (std::abs(matrix[p][q]) > negligible) {
                    clear_element(matrix, vectors, p, q);
                    has_changed = true;
                }
            }
        }
    }
    std::vector<EigenPair> pairs;
    for (std::size_t k = 0; k < size; ++k) {
        pairs.push_back({matrix[k][k], std::move(vectors[k])});
    }
    std::ranges::sort(pairs, {}, &EigenPair::value);
    return pairs;
}

std::vector<EigenPair> leading_eigenpairs(const Columns& matrix, double negligible_share) {
    const Columns basis = orthonormal_basis(matrix, negligible_share);
    Columns projected;
    for (const Vector& direction : basis) {
        Vector image(matrix.size());
        for (std::size_t k = 0; k < matrix.size(); ++k) {
            add_multiple(image, direction[k], matrix[k]);
        }
        Vector& column = projected.emplace_back();
        for (const Vector& other : basis) {
            column.push_back(inner_product(other, image));
        }
    }
    std::vector<EigenPair> pairs = eigenpairs(projected);
    for (EigenPair& pair : pairs) {
        Vector whole(matrix.size());
        for (std::size_t k = 0; k < basis.size(); ++k) {
            add_multiple(whole, pair.vector[k], basis[k]);
        }
        pair.vector = std::move(whole);
    }
    return pairs;
}

Vector least_squares(Columns columns, Vector target) {
    // Modified Gram-Schmidt, as the normal equations would square a poor condition.
    const std::size_t count = columns.size();
    Columns shares(count, Vector(count));
    Vector weights(count);
    for (std::size_t k = 0; k < count; ++k) {
        const double squared_norm = inner_product(columns[k], columns[k]);
        const auto remove_from = [&](Vector& other) {
            const double share = inner_product(columns[k], other) / squared_norm;
            add_multiple(other, -share, columns[k]);
            return share;
        };
        for (std::size_t later = k + 1; later < count; ++later) {
            shares[k][later] = remove_from(columns[later]);
        }
        weights[k] = remove_from(target);
    }
    for (std::size_t k = count; k-- > 0;) {
        weights[k] -= inner_product(shares[k], weights);
    }
    return weights;
}

double inner_product(std::span<const double> a, std::span<const double> b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

void add_multiple(Vector& sum, double factor, std::span<const double> other) {
    for (std::size_t k = 0; k < other.size(); ++k) {
        sum[k] += factor * other[k];
    }
}

double horner(std::span<const double> coefficients, double x) {
    return std::accumulate(coefficients.rbegin(), coefficients.rend(), 0.0,
                           [x](double higher, double coefficient) { return higher * x + coefficient; });
}

}  // namespace brisk::long_range
