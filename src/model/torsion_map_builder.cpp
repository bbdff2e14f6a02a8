#include "model/torsion_map_builder.h"

namespace brisk {
namespace {

/// Slopes, per grid step, of periodic values. CHARMM defines them by a natural spline through two periods.
std::vector<double> periodic_slopes(const std::vector<double>& values) {
    const std::size_t size = values.size();
    const std::size_t lead = size / 2;
    const std::size_t last = 2 * size - 1;
    const auto value = [&](std::size_t k) { return values[(k + size - lead) % size]; };

    // The equations are s[k - 1] + 4 s[k] + s[k + 1] = 3 (y[k + 1] - y[k - 1]), with 2 s[k] at the ends.
    std::vector<double> upper(last + 1, 0.5);
    std::vector<double> slopes(last + 1, 1.5 * (value(1) - value(0)));
    for (std::size_t k = 1; k <= last; ++k) {
        upper[k] = 1 / ((k == last ? 2 : 4) - upper[k - 1]);
        slopes[k] = (3 * (value(std::min(k + 1, last)) - value(k - 1)) - slopes[k - 1]) * upper[k];
    }
    for (std::size_t k = last; k-- > 0;) {
        slopes[k] -= upper[k] * slopes[k + 1];
    }
    const std::span period = std::span(slopes).subspan(lead, size);
    return {period.begin(), period.end()};
}

using Grid = std::vector<std::vector<double>>;

Grid slopes_along_rows(Grid grid) {
    for (std::vector<double>& row : grid) {
        row = periodic_slopes(row);
    }
    return grid;
}

Grid transposed(Grid grid) {
    for (std::size_t i = 0; i < grid.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            std::swap(grid[i][j], grid[j][i]);
        }
    }
    return grid;
}

}  // namespace

TorsionMap::Parameters<double> append_torsion_map(std::vector<Cubic<double>>& pieces, std::span<const double> energies,
                                                  std::size_t size) {
    Grid values;
    for (std::size_t i = 0; i < size; ++i) {
        const std::span row = energies.subspan(i * size, size);
        values.emplace_back(row.begin(), row.end());
    }
    const Grid by_psi = slopes_along_rows(values);
    const Grid by_phi = transposed(slopes_along_rows(transposed(values)));
    const Grid by_both = slopes_along_rows(by_phi);

    const TorsionMap::Parameters<double> map{static_cast<double>(pieces.size()), static_cast<double>(size)};
    for (std::size_t i = 0; i < size; ++i) {
        const std::size_t next_i = (i + 1) % size;
        const auto along_phi = [&](const Grid& value, const Grid& slope, std::size_t j) {
            return hermite_cubic({value[i][j], slope[i][j]}, {value[next_i][j], slope[next_i][j]});
        };
        for (std::size_t j = 0; j < size; ++j) {
            const std::size_t next_j = (j + 1) % size;
            for (const auto power : {&Cubic<double>::c0, &Cubic<double>::c1, &Cubic<double>::c2, &Cubic<double>::c3}) {
                pieces.push_back(hermite_cubic(
                    {along_phi(values, by_phi, j).*power, along_phi(by_psi, by_both, j).*power},
                    {along_phi(values, by_phi, next_j).*power, along_phi(by_psi, by_both, next_j).*power}));
            }
        }
    }
    return map;
}

}  // namespace brisk
