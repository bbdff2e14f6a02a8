#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "physics/lavamd.h"

namespace brisk::lavamd {

/// A cube of boxes, x fastest, that is not periodic.
struct Job {
    int boxes_per_edge = 1;
    std::vector<Particle<double>> particles;  ///< Box after box.
    int repeats = 1;

    int box_count() const { return boxes_per_edge * boxes_per_edge * boxes_per_edge; }

    /// Visits the index of `box` and of each box that touches it.
    template <class Visit>
    void for_each_near(int box, const Visit& visit) const {
        const int edge = boxes_per_edge;
        const Vec3i at{box % edge, box / edge % edge, box / (edge * edge)};
        for (int z = std::max(at.z - 1, 0); z < std::min(at.z + 2, edge); ++z) {
            for (int y = std::max(at.y - 1, 0); y < std::min(at.y + 2, edge); ++y) {
                for (int x = std::max(at.x - 1, 0); x < std::min(at.x + 2, edge); ++x) {
                    visit((static_cast<std::size_t>(z) * edge + y) * edge + x);
                }
            }
        }
    }
};

struct Outcome {
    std::string hardware;
    std::vector<Result<double>> results;
    std::vector<double> seconds;  ///< Of each repeat, without copies to and from a device.
};

}  // namespace brisk::lavamd
