#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "frontend/lammps/compute/structure/neighbors.h"

namespace brisk::lammps {

/// Atoms sorted into cells along the box's edges. A wide grid folds onto itself, so vacuum costs no memory.
class CellGrid {
public:
    struct Point {
        Vec3d position;
        std::uint32_t atom;
    };

    CellGrid(const Box& box, std::span<const Vec3d> positions, std::span<const std::uint32_t> atoms, double cutoff);

    /// In order of cells.
    std::span<const Point> points() const { return points_; }

    /// Writes each image within the cut-off to the front of `found`, which grows as needed, and gives their number.
    /// With `is_half`, a pair is found from only one of its ends.
    std::size_t find(const Point& center, bool is_half, std::vector<Neighbor>& found) const;

private:
    using Cell = std::array<std::int64_t, 3>;

    struct Axis {
        double per_edge;      ///< Cells along the box's edge; a whole number if that is periodic.
        std::int64_t period;  ///< The same, or zero if it is not periodic.
        std::int64_t stored;  ///< After so many cells the grid folds. It divides the period.
        std::int64_t reach;
    };
    /// A cell's place along an axis, and which periodic image it is in.
    struct Place {
        std::int64_t slot, image;
    };

    void choose_axes(std::span<const Point> points, double cutoff);
    Cell cell_of(const Vec3d& position) const;
    static Place place_of(const Axis& axis, std::int64_t cell);
    static void advance(const Axis& axis, std::int64_t& cell, Place& place, std::int64_t count);

    Box box_;
    double squared_cutoff_;
    std::array<Axis, 3> axes_{};
    std::vector<std::uint32_t> starts_;
    std::vector<Point> points_;
};

}  // namespace brisk::lammps
