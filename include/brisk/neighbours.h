#pragma once

#include <cstdint>
#include <memory>

#include "brisk/common.h"

namespace brisk {

struct NeighbourOptions {
    bool is_half = false;  ///< Each pair once, with first <= second, instead of in both directions.
    bool wants_shifts = true, wants_distances = true, wants_vectors = false;
    int threads = 0;
};

/// One entry for each pair, sorted by `first`. What was not wanted is empty.
struct Neighbours {
    std::span<std::int32_t> first, second;
    std::span<std::array<std::int32_t, 3>> shifts;  ///< How many of each edge to add to the second atom's position.
    std::span<double> distances;
    std::span<Vector> vectors;      ///< From the first atom to that image of the second.
    std::shared_ptr<void> storage;  ///< The spans live as long as a copy of this.
};

/// All pairs of an atom and an image of an atom that are closer than `cutoff`, on the CPU.
BRISK_API Neighbours find_neighbours(Vectors positions, const Cell& cell, double cutoff,
                                     const NeighbourOptions& options = {});

}  // namespace brisk
