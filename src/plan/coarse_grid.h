#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "model/state.h"

namespace brisk {

/// Cuts the box into cells, for estimates. Where it is mostly vacuum, or atoms lie beyond it, cells share an index.
class CoarseGrid {
public:
    CoarseGrid(const State& state, double least_width) : box_(state.box) {
        for (int axis = 0; axis < 3; ++axis) {
            cells_[axis] = std::clamp(std::floor(box_.heights()[axis] / least_width), 1.0, 1e6);
        }
        size_ =
            static_cast<std::size_t>(std::min(cell_count(), 4 * static_cast<double>(state.positions.size()) + 0x1p18));
    }

    std::size_t size() const { return size_; }
    double cell_volume() const { return box_.volume() / cell_count(); }

    /// Of the cell that is `steps` away from the position's own.
    std::size_t index_of(const Vec3d& position, const Vec3i& steps = {}) const {
        const Vec3d fraction = box_.to_fractional(position);
        std::size_t index = 0;
        for (int axis = 0; axis < 3; ++axis) {
            const double s = fraction[axis] + steps[axis] / cells_[axis];
            index = index * static_cast<std::size_t>(cells_[axis]) +
                    static_cast<std::size_t>((s - std::floor(s)) * cells_[axis]);
        }
        return index < size_ ? index : index % size_;
    }

private:
    double cell_count() const { return cells_.x * cells_.y * cells_.z; }

    Box box_;
    Vec3d cells_;
    std::size_t size_;
};

}  // namespace brisk
