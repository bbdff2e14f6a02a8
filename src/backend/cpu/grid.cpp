#include "backend/cpu/grid.h"

#include <bit>
#include <cmath>
#include <tuple>
#include <utility>

#include "base/error.h"

namespace brisk::cpu {
namespace {

// In cut-offs. Fitting whole columns to the atoms makes them up to half as wide again.
constexpr double narrowest_column = 1.0 / 64;
constexpr double widest_column = widest_cluster / 1.5;
constexpr double longest_segment = 512;  // Keeps the rounding of boxes under 1e-4.

constexpr double most_columns = 1 << 28;
constexpr int sweep_detail_bits = 4;  // Along the sweep, cells are 16 times finer than columns.

/// The atoms that share an atom's cubic cell, itself included, when clusters are about cubic too. Unlike the mean
/// density, this measure follows the dense parts, where the work is.
constexpr double ideal_crowding = 5.5;
constexpr double settled_width_change = 0.05;
constexpr int most_trial_sorts = 12;

Vec3d brick_position(const Box& box, bool tilted, const Vec3d& position) {
    return tilted ? position + shift_into_brick(box, position) : position;
}

bool is_inside(const Box& box, const Vec3d& position) {
    const Vec3d p = position - box.origin;
    const auto within = [&](int axis) { return !box.periodic[axis] || (p[axis] >= 0 && p[axis] < box.lengths[axis]); };
    return within(0) && within(1) && within(2);
}

}  // namespace

Vec3i image_in_brick(const Box& box, const Vec3d& position) {
    const Vec3d p = position - box.origin;
    const double b = box.periodic[1] ? std::floor(p.y / box.lengths.y) : 0;
    const double a = box.periodic[0] ? std::floor((p.x - b * box.xy) / box.lengths.x) : 0;
    return vec3_cast<int>(Vec3d{-a, -b, 0});
}

Grid::Grid(Team& team, Atoms& atoms, double cutoff)
    : cutoff_(cutoff), cuts_(team.size()), segment_starts_(team.size() + 1) {
    wrap_and_measure(team, atoms);
    choose_directions();
    const Vec3d size = bounds_.widened(cutoff / 16).extent();
    width_ = std::cbrt(cluster_size * size.x * size.y * size.z / static_cast<double>(atoms.count));
    for (int trial = 0; trial < most_trial_sorts; ++trial) {
        const double change = sort_records(team, atoms);
        const bool is_settled =
            std::abs(change - 1) < settled_width_change || (change > 1 && width_ >= widest_column * cutoff_);
        width_ *= change;
        if (is_settled) {
            break;
        }
    }
}

void Grid::sort(Team& team, Atoms& atoms) {
    wrap_and_measure(team, atoms);
    const double change = sort_records(team, atoms);
    width_ *= change;
    make_room(team, atoms);
    team.for_each_domain([&](int domain) {
        for (std::size_t index = 0; index < segments_of(domain).size(); ++index) {
            fill_segment(atoms, domain, index);
        }
    });
    std::swap(atoms.clusters, sorted_);
}

std::uint64_t Grid::sweep_cell(Record record) const {
    return static_cast<std::uint64_t>(record >> RadixSort::payload_bits) & ((1ULL << rulers_[sweep].bits) - 1);
}

std::uint64_t Grid::column_key(Record record) const {
    return static_cast<std::uint64_t>(record >> (RadixSort::payload_bits + rulers_[sweep].bits));
}

std::size_t Grid::first_segment_from(std::uint32_t at_layer, std::uint32_t at_column) const {
    const Segment* first = segments_.data();
    const auto is_before = [&](const Segment& s) {
        return std::tie(s.layer, s.column) < std::tie(at_layer, at_column);
    };
    return std::partition_point(first, first + segments_.size(), is_before) - first;
}

void Grid::wrap_and_measure(Team& team, Atoms& atoms) {
    std::vector<Bounds> parts(team.size());
    team.for_each_domain([&](int domain) {
        const Box box = atoms.box;
        const bool tilted = box.is_tilted();
        const std::size_t first = atoms.owned_by(domain).begin;
        Bounds bounds;
        atoms.for_each_atom(domain, [&](std::size_t local, const Cluster& cluster, int slot) {
            Vec3d position = at_slot(cluster.position, slot);
            if (tilted || !is_inside(box, position)) {
                Vec3d wrapped = position;
                box.wrap(wrapped, atoms.images[cluster.atom[slot]]);
                set_slot(atoms.clusters[first + local].position, slot, wrapped);
                position = brick_position(box, tilted, wrapped);
            }
            bounds.include(position);
        });
        parts[domain] = bounds;
    });
    bounds_ = {};
    for (const Bounds& part : parts) {
        bounds_.include(part);
    }
}

// Domains are stacks of layers, so they meet least if those cut the longest axis. The shortest would make stubby
// columns with many empty slots, and in 2D none at all.
void Grid::choose_directions() {
    const Vec3d extent = bounds_.extent();
    std::ranges::stable_sort(axes_, [&](int a, int b) { return extent[a] > extent[b]; });
    std::swap(axes_[column], axes_[sweep]);
}

void Grid::lay_rulers() {
    const Vec3d extent = bounds_.extent();
    const double least_width = std::max({extent.x, extent.y, extent.z}) / most_columns;
    if (least_width > widest_column * cutoff_) {
        throw Error("atoms are more than a billion cut-offs apart");
    }
    width_ = std::clamp(width_, std::max(least_width, narrowest_column * cutoff_), widest_column * cutoff_);
    for (const Direction direction : {layer, column, sweep}) {
        const double length = std::max(extent[axes_[direction]], width_);
        const double cells = std::round(length / width_) * (direction == sweep ? 1 << sweep_detail_bits : 1);
        rulers_[direction] = {.start = bounds_.lower[axes_[direction]],
                              .cells_per_length = cells / length,
                              .last_cell = cells - 1,
                              .bits = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(cells - 1)))};
    }
}

double Grid::sort_records(Team& team, const Atoms& atoms) {
    lay_rulers();
    records_.reset(atoms.count);
    team.for_each_domain([&](int domain) {
        const std::array<Ruler, 3> rulers = rulers_;
        const bool tilted = atoms.box.is_tilted();
        const std::size_t first = atoms.owned_by(domain).begin;
        Record* record = records_.data() + team.share(atoms.count, domain).begin;
        atoms.for_each_atom(domain, [&](std::size_t local, const Cluster& cluster, int slot) {
            const Vec3d point = brick_position(atoms.box, tilted, at_slot(cluster.position, slot));
            const std::array p{point.x, point.y, point.z};
            const auto cell_along = [&](Direction direction) { return rulers[direction].cell(p[axes_[direction]]); };
            const Record key = Record{cell_along(layer) << rulers[column].bits | cell_along(column)}
                                   << rulers[sweep].bits |
                               cell_along(sweep);
            *record++ = key << RadixSort::payload_bits | ((first + local) * cluster_size + slot);
        });
    });
    radix_sort_(team, records_, rulers_[layer].bits + rulers_[column].bits + rulers_[sweep].bits);
    team.for_each_domain([&](int domain) { cut(team.share(atoms.count, domain), cuts_[domain]); });

    double crowding = 0;
    for (const Cuts& cuts : cuts_) {
        crowding += cuts.crowding / static_cast<double>(atoms.count);
    }
    return std::cbrt(ideal_crowding / crowding);
}

void Grid::cut(Span records, Cuts& cuts) const {
    const auto cells_in = [&](double cutoffs) {
        return static_cast<std::uint64_t>(cutoffs * cutoff_ * rulers_[sweep].cells_per_length);
    };
    const std::uint64_t cluster_reach = cells_in(widest_cluster), segment_reach = cells_in(longest_segment);
    cuts.cluster_starts.clear();
    cuts.segment_starts.clear();

    std::uint64_t at_column = 0, segment_end = 0, cluster_end = 0, previous_cube = 0;
    std::uint64_t filled = 0, in_cube = 0, crowding = 0;
    for (std::size_t index = records.begin; index < records.end; ++index) {
        const std::uint64_t key = column_key(records_[index]), along = sweep_cell(records_[index]);
        const bool starts_segment = key != at_column || along >= segment_end;
        if (starts_segment) {
            cuts.segment_starts.push_back(cuts.cluster_starts.size());
            at_column = key;
            segment_end = along + segment_reach;
            in_cube = 0;
        }
        if (starts_segment || filled == cluster_size || along >= cluster_end) {
            cuts.cluster_starts.push_back(index);
            cluster_end = along + cluster_reach;
            filled = 0;
        }
        ++filled;
        const std::uint64_t cube = along >> sweep_detail_bits;
        in_cube = in_cube * static_cast<std::uint64_t>(cube == previous_cube) + 1;
        crowding += 2 * in_cube - 1;
        previous_cube = cube;
    }
    cuts.segment_starts.push_back(cuts.cluster_starts.size());
    cuts.cluster_starts.push_back(records.end);
    cuts.crowding = static_cast<double>(crowding);
}

void Grid::make_room(Team& team, Atoms& atoms) {
    for (int domain = 0; domain < team.size(); ++domain) {
        atoms.domain_starts[domain + 1] = atoms.domain_starts[domain] + cuts_[domain].cluster_starts.size() - 1;
        segment_starts_[domain + 1] = segment_starts_[domain] + cuts_[domain].segment_starts.size() - 1;
    }
    const std::size_t cluster_count = atoms.domain_starts.back();
    if (cluster_count >= (1ULL << RadixSort::payload_bits) / cluster_size) {
        throw Error("the cpu back end holds at most 2^30 clusters of atoms");
    }
    sorted_.reset(cluster_count);
    segments_.reset(segment_starts_.back());
    for (auto* edges : {&lower_edges_, &upper_edges_}) {
        for (Buffer<float>& edge : *edges) {
            edge.reset(cluster_count + tile_size);
            std::fill_n(edge.data() + cluster_count, tile_size, 0.0F);
        }
    }
}

void Grid::fill_segment(const Atoms& atoms, int domain, std::size_t index) {
    const Cuts& cuts = cuts_[domain];
    const std::size_t first = atoms.domain_starts[domain];
    const Span local{cuts.segment_starts[index], cuts.segment_starts[index + 1]};
    const std::uint64_t key = column_key(records_[cuts.cluster_starts[local.begin]]);
    Segment segment{.layer = static_cast<std::uint32_t>(key >> rulers_[column].bits),
                    .column = static_cast<std::uint32_t>(key & ((1ULL << rulers_[column].bits) - 1)),
                    .domain = domain,
                    .clusters = {first + local.begin, first + local.end}};
    for (std::size_t cluster = local.begin; cluster < local.end; ++cluster) {
        const Span records{cuts.cluster_starts[cluster], cuts.cluster_starts[cluster + 1]};
        const Bounds bounds = fill_cluster(atoms, records, sorted_[first + cluster]);
        if (cluster == local.begin) {
            segment.origin = bounds.lower;
        }
        segment.bounds.include(bounds);
        const Bounds relative = bounds.shifted(-segment.origin);
        for (const Direction direction : {layer, column, sweep}) {
            lower_edges_[direction][first + cluster] = static_cast<float>(relative.lower[axes_[direction]]);
            upper_edges_[direction][first + cluster] = static_cast<float>(relative.upper[axes_[direction]]);
        }
    }
    segments_[segment_starts_[domain] + index] = segment;
}

Bounds Grid::fill_cluster(const Atoms& atoms, Span records, Cluster& cluster) const {
    const bool tilted = atoms.box.is_tilted();
    const int filled = static_cast<int>(records.size());
    Bounds bounds;
    for (int slot = 0; slot < filled; ++slot) {
        const auto old_place = static_cast<std::uint32_t>(records_[records.begin + slot]);
        const Cluster& old = atoms.clusters[old_place / cluster_size];
        const int old_slot = static_cast<int>(old_place % cluster_size);
        const Vec3d position = at_slot(old.position, old_slot);
        set_slot(cluster.position, slot, position);
        set_slot(cluster.velocity, slot, at_slot(old.velocity, old_slot));
        cluster.inverse_mass[slot] = old.inverse_mass[old_slot];
        cluster.groups[slot] = old.groups[old_slot];
        cluster.atom[slot] = old.atom[old_slot];
        bounds.include(brick_position(atoms.box, tilted, position));
    }
    pad(cluster, filled);
    // Atoms are only ordered by cell, so only the cells' edges are sure to rise along the column.
    bounds.lower[axes_[sweep]] = rulers_[sweep].edge(sweep_cell(records_[records.begin]));
    bounds.upper[axes_[sweep]] = rulers_[sweep].edge(sweep_cell(records_[records.end - 1]) + 1);
    return bounds;
}

}  // namespace brisk::cpu
