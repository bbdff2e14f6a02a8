#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "backend/cpu/atoms.h"
#include "backend/cpu/bounds.h"
#include "backend/cpu/radix_sort.h"

namespace brisk::cpu {

/// No cluster is larger than this many cut-offs along any axis.
constexpr double widest_cluster = 6;

/// The lattice vector that takes a position of a tilted cell into the brick with the same lengths. That brick tiles
/// space as the cell does, and the grid is laid over it.
Vec3i image_in_brick(const Box& box, const Vec3d& position);
inline Vec3d shift_into_brick(const Box& box, const Vec3d& position) {
    return box.span(vec3_cast<double>(image_in_brick(box, position)));
}

/// Successive clusters of one column and one domain.
struct Segment {
    std::uint32_t layer, column;
    int domain;
    Span clusters;
    Bounds bounds;
    Vec3d origin;  ///< Of the boxes of its clusters.
};

/// Sorts atoms into layers, each layer into columns, and each column along its length, which is called the sweep.
/// Runs of four then make compact clusters. Only columns that hold atoms are stored, so vacuum costs nothing.
class Grid {
public:
    enum Direction { layer, column, sweep };

    /// Chooses directions and a column width that suit these atoms.
    Grid(Team& team, Atoms& atoms, double cutoff);

    /// Wraps the atoms into the box and makes new clusters, with as many atoms for each domain.
    void sort(Team& team, Atoms& atoms);

    /// The Cartesian axis of a direction.
    int axis(Direction direction) const { return axes_[direction]; }
    double column_width() const { return width_; }
    const Bounds& bounds() const { return bounds_; }
    const Segment& segment(std::size_t index) const { return segments_[index]; }
    Span segments_of(int domain) const { return {segment_starts_[domain], segment_starts_[domain + 1]}; }

    /// The bounds of all clusters in a direction, from their segments' origins. Within a segment they never fall in
    /// the sweep direction. A tile's worth of entries past the end can be read.
    const float* lower_edges(int direction) const { return lower_edges_[direction].data(); }
    const float* upper_edges(int direction) const { return upper_edges_[direction].data(); }

    /// Calls `visit(index)` for each segment whose column may touch `region`.
    template <class Visit>
    void for_each_segment_in(const Bounds& region, const Visit& visit) const {
        const std::uint32_t first_column = cell(column, region.lower), last_column = cell(column, region.upper);
        const std::uint32_t last_layer = cell(layer, region.upper);
        for (std::uint32_t at_layer = cell(layer, region.lower); at_layer <= last_layer; ++at_layer) {
            for (std::size_t index = first_segment_from(at_layer, first_column);
                 index < segments_.size() && segments_[index].layer == at_layer &&
                 segments_[index].column <= last_column;
                 ++index) {
                visit(index);
            }
        }
    }

private:
    using Record = RadixSort::Record;

    /// How one direction is cut into cells.
    struct Ruler {
        double start = 0, cells_per_length = 0, last_cell = 0;
        int bits = 0;

        std::uint64_t cell(double x) const {
            return static_cast<std::int64_t>(std::min(std::max((x - start) * cells_per_length, 0.0), last_cell));
        }
        double edge(std::uint64_t cell) const { return start + static_cast<double>(cell) / cells_per_length; }
    };

    /// Where one domain cuts its share of the sorted records.
    struct alignas(cache_line) Cuts {
        std::vector<std::uint32_t> cluster_starts;  ///< In records.
        std::vector<std::uint32_t> segment_starts;  ///< In the domain's clusters.
        double crowding = 0;                        ///< Sum over atoms of the number in their cubic cell.
    };

    std::uint32_t cell(Direction direction, const Vec3d& point) const {
        return rulers_[direction].cell(point[axes_[direction]]);
    }
    std::uint64_t sweep_cell(Record record) const;
    std::uint64_t column_key(Record record) const;
    std::size_t first_segment_from(std::uint32_t at_layer, std::uint32_t at_column) const;

    void wrap_and_measure(Team& team, Atoms& atoms);
    void choose_directions();
    void lay_rulers();
    /// Returns the factor by which the column width should change.
    double sort_records(Team& team, const Atoms& atoms);
    void cut(Span records, Cuts& cuts) const;
    void make_room(Team& team, Atoms& atoms);
    void fill_segment(const Atoms& atoms, int domain, std::size_t index);
    Bounds fill_cluster(const Atoms& atoms, Span records, Cluster& cluster) const;

    double cutoff_;
    double width_ = 0;
    std::array<int, 3> axes_{0, 1, 2};
    Bounds bounds_;
    std::array<Ruler, 3> rulers_;

    Buffer<Record> records_;  ///< Cells, above the atom's present slot.
    RadixSort radix_sort_;
    std::vector<Cuts> cuts_;
    Buffer<Cluster> sorted_;

    Buffer<Segment> segments_;
    std::vector<std::size_t> segment_starts_;
    std::array<Buffer<float>, 3> lower_edges_, upper_edges_;
};

}  // namespace brisk::cpu
