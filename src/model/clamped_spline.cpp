#include "model/clamped_spline.h"

#include <algorithm>

namespace brisk {

ClampedSpline::ClampedSpline(std::vector<double> positions, std::span<const double> values, double first_slope,
                             double last_slope)
    : positions_(std::move(positions)), points_(values.size()) {
    // Equal curvature on both sides of each inner point gives a tridiagonal system for the slopes.
    const std::size_t last = values.size() - 1;
    std::vector<double> upper(last);
    points_[0] = {values[0], first_slope};
    for (std::size_t k = 1; k < last; ++k) {
        const double left = 1 / (positions_[k] - positions_[k - 1]);
        const double right = 1 / (positions_[k + 1] - positions_[k]);
        const double sum =
            3 * (square(left) * (values[k] - values[k - 1]) + square(right) * (values[k + 1] - values[k]));
        const double pivot = 2 * (left + right) - left * upper[k - 1];
        upper[k] = right / pivot;
        points_[k] = {values[k], (sum - left * points_[k - 1].slope) / pivot};
    }
    points_[last] = {values[last], last_slope};
    for (std::size_t k = last - 1; k > 0; --k) {
        points_[k].slope -= upper[k] * points_[k + 1].slope;
    }
}

ValueAndSlope<double> ClampedSpline::operator()(double position) const {
    const std::size_t k =
        std::upper_bound(positions_.begin() + 1, positions_.end() - 1, position) - positions_.begin() - 1;
    const double width = positions_[k + 1] - positions_[k];
    const auto per_piece = [&](const ValueAndSlope<double>& point) {
        return ValueAndSlope<double>{point.value, point.slope * width};
    };
    return evaluate_cubic(hermite_cubic(per_piece(points_[k]), per_piece(points_[k + 1])),
                          (position - positions_[k]) / width, 1 / width);
}

}  // namespace brisk
