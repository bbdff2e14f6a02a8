#include "plan/pair_search.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <vector>

namespace brisk {
namespace {

/// Whole numbers, kept as doubles because an unbounded axis has no largest cell.
using Cell = Vec3d;

struct CellHash {
    std::size_t operator()(const Cell& cell) const {
        const std::hash<double> hash;
        return (hash(cell.x) * 31 + hash(cell.y)) * 31 + hash(cell.z);
    }
};

/// Stores only cells that hold atoms, so vacuum costs nothing.
class SparseGrid {
public:
    SparseGrid(const Box& box, std::span<const Vec3d> positions, double radius)
        : box_(box), wrapped_(positions.begin(), positions.end()), radius_(radius) {
        const Vec3d heights = box.heights();
        for (int axis = 0; axis < 3; ++axis) {
            // The margin covers atoms that rounding puts in the next cell.
            const double fitting = heights[axis] / (radius * (1 + 1e-6));
            cells_per_edge_[axis] = box.periodic[axis] ? std::max(1.0, std::floor(fitting)) : fitting;
            reach_[axis] = static_cast<int>(std::ceil(cells_per_edge_[axis] / fitting));
        }
        for (std::size_t atom = 0; atom < wrapped_.size(); ++atom) {
            Vec3i image;
            box.wrap(wrapped_[atom], image);
            members_[cell_of(atom)].push_back(atom);
        }
    }

    void visit_neighbours(std::size_t i, const PairVisitor& visit) const {
        const Cell home = cell_of(i);
        for (int z = -reach_.z; z <= reach_.z; ++z) {
            for (int y = -reach_.y; y <= reach_.y; ++y) {
                for (int x = -reach_.x; x <= reach_.x; ++x) {
                    visit_cell(i, home + vec3_cast<double>(Vec3i{x, y, z}), visit);
                }
            }
        }
    }

private:
    Cell cell_of(std::size_t atom) const {
        const Vec3d s = box_.to_fractional(wrapped_[atom]);
        Cell cell;
        for (int axis = 0; axis < 3; ++axis) {
            cell[axis] = std::floor(s[axis] * cells_per_edge_[axis]);
            if (box_.periodic[axis]) {
                cell[axis] = std::clamp(cell[axis], 0.0, cells_per_edge_[axis] - 1);
            }
        }
        return cell;
    }

    void visit_cell(std::size_t i, Cell cell, const PairVisitor& visit) const {
        Vec3d image;
        for (int axis = 0; axis < 3; ++axis) {
            image[axis] = box_.periodic[axis] ? std::floor(cell[axis] / cells_per_edge_[axis]) : 0;
            cell[axis] -= image[axis] * cells_per_edge_[axis];
        }
        const auto found = members_.find(cell);
        if (found == members_.end()) {
            return;
        }
        const Vec3d shift = box_.span(image);
        for (const std::size_t j : found->second) {
            const Vec3d separation = wrapped_[i] - wrapped_[j] - shift;
            if (squared_length(separation) < radius_ * radius_ && (j != i || image != Vec3d{})) {
                visit(i, j, separation);
            }
        }
    }

    Box box_;
    std::vector<Vec3d> wrapped_;
    double radius_;
    Vec3d cells_per_edge_;
    Vec3i reach_;
    std::unordered_map<Cell, std::vector<std::size_t>, CellHash> members_;
};

}  // namespace

void for_each_pair(const Box& box, std::span<const Vec3d> positions, double radius, const PairVisitor& visit) {
    if (radius <= 0) {
        return;
    }
    const SparseGrid grid(box, positions, radius);
    for (std::size_t i = 0; i < positions.size(); ++i) {
        grid.visit_neighbours(i, visit);
    }
}

}  // namespace brisk
