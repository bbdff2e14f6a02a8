#pragma once

#include <cstdint>
#include <vector>

#include "base/vec3.h"
#include "brisk/common.h"

namespace brisk::api {

/// The images of atoms that are in the cell or within a cut-off of it, in columns a cut-off wide that run along x. The
/// columns fold onto each other, so vacuum costs no memory.
struct ImageColumns {
    static constexpr std::uint32_t padding = 4;

    struct Image {
        Vec3d position;
        Vec3i shift;  ///< From the atom's given position, in edges.
        std::int32_t atom;
        bool is_home;  ///< One of each atom's is.
    };

    ImageColumns(Vectors positions, const Cell& cell, double cutoff);

    std::size_t count() const { return starts.size() - 1; }
    /// One of the nine columns around a column, which all differ.
    std::size_t neighbour(std::size_t column, std::size_t which) const {
        return (column / width + depth - 1 + which / 3) % depth * width +
               (column % width + width - 1 + which % 3) % width;
    }

    std::size_t width = 0, depth = 0;
    std::vector<std::uint32_t> starts;
    std::vector<Image> images;    ///< By column, and then by x.
    std::vector<double> x, y, z;  ///< Their positions again, and padding.
};

}  // namespace brisk::api
