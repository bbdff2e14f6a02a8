#pragma once

#include "engine/minimiser/landscape.h"

namespace brisk::minimiser {

/// Distances along a line are multiples of its direction.
struct Line {
    const Point& from;
    const Field& direction;
    double slope;  ///< Of the energy at the start; negative.
    double first_trial, furthest;
    double flatness;  ///< A point is good enough if its slope is down to this share.
    std::int64_t most_trials;
};

/// Looks for a lower point on a line. Where rounding hides differences of energy, it goes by the slope.
class LineSearch {
public:
    explicit LineSearch(Landscape& landscape) : landscape_(landscape) {}

    /// Gives the distance to `found`, or nothing if no point is lower.
    std::optional<double> search(const Line& line, Point& found);

private:
    Landscape& landscape_;
    Point trial_;
};

}  // namespace brisk::minimiser
