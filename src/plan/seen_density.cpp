#include "plan/seen_density.h"

#include <algorithm>
#include <cmath>

namespace brisk {

double seen_density(const State& state, double cutoff) {
    const Box& box = state.box;
    Vec3d cells;
    for (int axis = 0; axis < 3; ++axis) {
        cells[axis] = std::clamp(std::floor(box.heights()[axis] / cutoff), 1.0, 1e6);
    }
    const double cell_count = cells.x * cells.y * cells.z;
    const auto atom_count = static_cast<double>(state.positions.size());
    // Where the box is mostly vacuum, cells share counters. That errs on the safe side.
    std::vector<std::uint32_t> counts(static_cast<std::size_t>(std::min(cell_count, 4 * atom_count + 0x1p18)));
    double pairs = 0;
    for (const Vec3d& position : state.positions) {
        const Vec3d s = box.to_fractional(position);
        std::size_t cell = 0;
        for (int axis = 0; axis < 3; ++axis) {
            cell = cell * static_cast<std::size_t>(cells[axis]) +
                   static_cast<std::size_t>((s[axis] - std::floor(s[axis])) * cells[axis]);
        }
        pairs += counts[cell < counts.size() ? cell : cell % counts.size()]++;
    }
    return std::max(2 * pairs * cell_count / std::max(atom_count, 1.0), atom_count) / box.volume();
}

}  // namespace brisk
