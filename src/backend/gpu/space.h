#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "backend/gpu/kernels/layout.h"
#include "backend/gpu/program_memory.h"
#include "model/state.h"
#include "plan/precision.h"

namespace brisk::gpu {

/// How the kernels see the box: see kernels/geometry.cl. An unbounded axis becomes a very long periodic one.
class Space {
public:
    /// No list may reach further than `longest_radius`. Grids stay good while the box is strained by less than
    /// `most_strain`. Throws BackendLimit.
    Space(const State& state, double longest_radius, double most_strain = 0);

    Geometry geometry() const;
    bool is_tilted() const { return cell_.is_tilted(); }
    /// A bit for each.
    unsigned periodic_axes() const { return periodic_bits(cell_); }
    /// Bits of a list entry that name an image, along each edge.
    Vec3i image_bits() const;
    /// The edges for one unit of the pair kernels' coordinates.
    std::array<double, 6> coordinate_edges(Precision precision) const;

    /// Cells for a list that reaches `radius`. `most_neighbours`, once known, tells how dense the atoms are.
    Grid grid(double radius, std::optional<unsigned> most_neighbours) const;

private:
    Box cell_;
    Vec3d occupied_;  ///< The share of each edge that atoms fill.
    double longest_radius_;
    double shrinkage_;       ///< The least that a height may come to, as a share of what it is.
    Vec3i period_exponent_;  ///< The period of coordinates is 2 to this power times the edge.
    std::size_t atom_count_;
};

}  // namespace brisk::gpu
