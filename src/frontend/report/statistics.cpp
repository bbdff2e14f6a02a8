#include "frontend/report/statistics.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace brisk::report {
namespace {

constexpr std::size_t least_blocks = 8;

double mean_of(std::span<const double> values) {
    return values[0] + std::transform_reduce(values.begin(), values.end(), 0.0, std::plus(), [&](double value) {
                           return value - values[0];
                       }) / static_cast<double>(values.size());
}

double covariance(std::span<const double> x, std::span<const double> y) {
    const auto product = [middle_x = mean_of(x), middle_y = mean_of(y)](double a, double b) {
        return (a - middle_x) * (b - middle_y);
    };
    return std::transform_reduce(x.begin(), x.end(), y.begin(), 0.0, std::plus(), product) /
           static_cast<double>(x.size());
}

}  // namespace

SeriesSummary summarise(std::span<const double> values) {
    SeriesSummary summary{mean_of(values), std::sqrt(covariance(values, values))};
    for (std::vector blocks(values.begin(), values.end()); blocks.size() >= least_blocks;
         blocks.resize(blocks.size() / 2)) {
        const double error = std::sqrt(covariance(blocks, blocks) / static_cast<double>(blocks.size() - 1));
        summary.error = std::max(summary.error.value_or(0), error);
        for (std::size_t index = 0; index < blocks.size() / 2; ++index) {
            blocks[index] = (blocks[2 * index] + blocks[2 * index + 1]) / 2;
        }
    }
    return summary;
}

std::optional<double> slope(std::span<const double> x, std::span<const double> y) {
    const double spread = covariance(x, x);
    return spread > 0 ? std::optional(covariance(x, y) / spread) : std::nullopt;
}

}  // namespace brisk::report
