#include "plan/seen_density.h"

#include "plan/coarse_grid.h"

namespace brisk {

double seen_density(const State& state, double cutoff) {
    const CoarseGrid grid(state, cutoff);
    std::vector<std::uint32_t> counts(grid.size());
    double pairs = 0;
    for (const Vec3d& position : state.positions) {
        pairs += counts[grid.index_of(position)]++;
    }
    const auto atom_count = static_cast<double>(state.positions.size());
    return std::max(2 * pairs / (std::max(atom_count, 1.0) * grid.cell_volume()), atom_count / state.box.volume());
}

}  // namespace brisk
