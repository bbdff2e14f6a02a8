#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "base/box.h"

namespace brisk::lammps {

/// Finds points that are near another, across periodic faces. Only occupied cells take memory.
class ProximityGrid {
public:
    ProximityGrid(const Box& box, double reach);

    /// Points are numbered in the order in which they are added.
    void add(const Vec3d& position);
    /// The points closer than the reach. The result lasts until the next call.
    std::span<const std::uint32_t> near(const Vec3d& position);

private:
    struct Point {
        Vec3d position;
        std::uint32_t previous_in_cell;
    };

    Vec3i cell_of(const Vec3d& position) const;
    std::uint64_t key_of(const Vec3i& cell) const;

    Box box_;
    double reach_;
    Vec3i cells_;
    std::unordered_map<std::uint64_t, std::uint32_t> last_in_cell_;
    std::vector<Point> points_;
    std::vector<std::uint32_t> found_;
};

}  // namespace brisk::lammps
