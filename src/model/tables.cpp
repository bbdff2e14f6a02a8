#include "model/tables.h"

#include <numbers>

namespace brisk {
namespace {

/// Narrower differences serve near the ends.
double slope_at(std::span<const double> y, std::size_t k) {
    const std::size_t last = y.size() - 1;
    if (k == 0 || k == last) {
        return k == 0 ? y[1] - y[0] : y[last] - y[last - 1];
    }
    const double near = y[k + 1] - y[k - 1];
    return k == 1 || k == last - 1 ? near / 2 : (8 * near - (y[k + 2] - y[k - 2])) / 12;
}

}  // namespace

ValueAndSlope<double> smeared_potential(double z) {
    constexpr double at_zero = 2 * std::numbers::inv_sqrtpi;
    if (z == 0) {
        return {at_zero, -at_zero / 3};
    }
    const double value = std::erf(std::sqrt(z)) / std::sqrt(z);
    return {value, (at_zero * std::exp(-z) - value) / (2 * z)};
}

double append_hermite(SplinePieces& pieces, std::span<const ValueAndSlope<double>> points) {
    const auto first = static_cast<double>(pieces.size());
    for (std::size_t k = 0; k + 1 < points.size(); ++k) {
        pieces.push_back(hermite_cubic(points[k], points[k + 1]));
    }
    return first;
}

double append_samples(SplinePieces& pieces, std::span<const double> values) {
    std::vector<ValueAndSlope<double>> points;
    for (std::size_t k = 0; k < values.size(); ++k) {
        points.push_back({values[k], slope_at(values, k)});
    }
    return append_hermite(pieces, points);
}

EmbeddedAtom::Grid<double> grid_of_samples(std::size_t count, double spacing) {
    const auto piece_count = static_cast<double>(count - 1);
    return {piece_count, 1 / spacing, piece_count * spacing};
}

TabulatedCoulomb::Parameters<double> tabulate_ewald(SplinePieces& pieces, double beta, double cutoff) {
    constexpr double widest_step_in_z = 1.0 / 128;
    const double piece_count = 1 + std::floor(square(beta * cutoff) / widest_step_in_z);
    const double step_in_z = square(beta * cutoff) / piece_count;
    std::vector<ValueAndSlope<double>> points;
    for (int k = 0; k <= piece_count; ++k) {
        const ValueAndSlope<double> smeared = smeared_potential(k * step_in_z);
        points.push_back({-beta * smeared.value, -beta * smeared.slope * step_in_z});
    }
    return {{append_hermite(pieces, points), piece_count, 0, piece_count / square(cutoff)}, points.front().value};
}

}  // namespace brisk
