#pragma once

#include <array>

#include "model/state.h"

namespace brisk::gpu::molecular {

/// The kernels know only periodic boxes, so an open edge is given a period that holds most atoms, and a periodic one
/// that is mostly vacuum is halved some times. Atoms that lie further out fold back in, and the search tells them from
/// real neighbours by the number of their fold.
struct Folding {
    Vec3d stretches{1, 1, 1};         ///< The period over the real edge.
    std::array<unsigned, 3> masks{};  ///< The bits in which the folds of neighbours agree.

    bool is_active() const { return masks != std::array<unsigned, 3>{}; }
    Box applied_to(const Box& box) const;
};

/// How much room the atoms take.
struct Occupation {
    /// Gaps of under `reach` count as filled.
    Occupation(const State& state, double reach);

    Vec3d spans;     ///< Across each pair of faces, leaving out a few stragglers.
    double density;  ///< As the atoms see it.
};

struct BrickWishes {
    double atoms_per_brick;
    double farthest;   ///< That a listed atom may be from a brick.
    bool may_stretch;  ///< A mesh needs the real box.
    bool box_changes;
};

/// The division of space into the bricks that atoms are sorted by.
struct BrickGrid {
    BrickGrid() = default;
    BrickGrid(const State& state, const Occupation& occupation, const BrickWishes& wishes);

    std::size_t count() const { return std::size_t{1} * bricks.x * bricks.y * bricks.z; }

    Folding folding;
    Vec3i bricks;
    Vec3i image_bits;
    Vec3d least_heights;  ///< Of the real box. Below these, coordinates would not tell images apart.
};

}  // namespace brisk::gpu::molecular
