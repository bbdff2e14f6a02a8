#pragma once

#include <optional>
#include <span>

namespace brisk::report {

struct SeriesSummary {
    double mean = 0, deviation = 0;
    /// Of the mean: the largest estimate from blocks of 1, 2, 4 and more samples, of which there are at least eight.
    std::optional<double> error;
};

/// For one or more values.
SeriesSummary summarise(std::span<const double> values);

/// Of the straight line that fits best; nothing if all x are the same.
std::optional<double> slope(std::span<const double> x, std::span<const double> y);

}  // namespace brisk::report
