#pragma once

#include <span>
#include <vector>

#include "physics/spline.h"

namespace brisk {

/// The cubic spline through points at any rising positions, with given slopes at both ends.
class ClampedSpline {
public:
    /// Needs at least two points.
    ClampedSpline(std::vector<double> positions, std::span<const double> values, double first_slope, double last_slope);

    /// The end pieces serve beyond the ends.
    ValueAndSlope<double> operator()(double position) const;

    std::span<const ValueAndSlope<double>> points() const { return points_; }

private:
    std::vector<double> positions_;
    std::vector<ValueAndSlope<double>> points_;
};

}  // namespace brisk
