#include "frontend/lammps/state/proximity_grid.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace brisk::lammps {
namespace {

constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();
constexpr double most_cells_along_edge = 1 << 20;

}  // namespace

ProximityGrid::ProximityGrid(const Box& box, double reach) : box_(box), reach_(reach) {
    const Vec3d heights = box.heights();
    for (int axis = 0; axis < 3; ++axis) {
        cells_[axis] = static_cast<int>(std::clamp(heights[axis] / reach, 1.0, most_cells_along_edge));
    }
}

Vec3i ProximityGrid::cell_of(const Vec3d& position) const {
    // Cells repeat along open axes too: that only brings in far points, which the distance test drops.
    const Vec3d s = box_.to_fractional(position);
    Vec3i cell;
    for (int axis = 0; axis < 3; ++axis) {
        cell[axis] = static_cast<int>((s[axis] - std::floor(s[axis])) * cells_[axis]);
    }
    return cell;
}

std::uint64_t ProximityGrid::key_of(const Vec3i& cell) const {
    std::uint64_t key = 0;
    for (int axis = 2; axis >= 0; --axis) {
        key = key * cells_[axis] + (cell[axis] + cells_[axis]) % cells_[axis];
    }
    return key;
}

void ProximityGrid::add(const Vec3d& position) {
    std::uint32_t& last = last_in_cell_.try_emplace(key_of(cell_of(position)), none).first->second;
    points_.push_back({position, std::exchange(last, points_.size())});
}

std::span<const std::uint32_t> ProximityGrid::near(const Vec3d& position) {
    found_.clear();
    const Vec3i corner = cell_of(position) - Vec3i{1, 1, 1};
    const Vec3i width{std::min(cells_.x, 3), std::min(cells_.y, 3), std::min(cells_.z, 3)};
    for (int n = 0; n < width.x * width.y * width.z; ++n) {
        const Vec3i offset{n % width.x, n / width.x % width.y, n / (width.x * width.y)};
        const auto cell = last_in_cell_.find(key_of(corner + offset));
        for (std::uint32_t point = cell == last_in_cell_.end() ? none : cell->second; point != none;
             point = points_[point].previous_in_cell) {
            if (squared_length(box_.nearest_image(points_[point].position - position)) < reach_ * reach_) {
                found_.push_back(point);
            }
        }
    }
    return found_;
}

}  // namespace brisk::lammps
