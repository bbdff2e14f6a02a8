#include "frontend/lammps/compute/structure/cell_grid.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace brisk::lammps {
namespace {

constexpr double most_images = 1e6;
constexpr double farthest_cell = 1e15;

std::int64_t floor_divide(std::int64_t a, std::int64_t b) { return a >= 0 ? (a < b ? 0 : a / b) : -((b - 1 - a) / b); }

}  // namespace

CellGrid::CellGrid(const Box& box, std::span<const Vec3d> positions, std::span<const std::uint32_t> atoms,
                   double cutoff)
    : box_(box), squared_cutoff_(cutoff * cutoff), points_(atoms.size()) {
    std::vector<Point> unsorted;
    unsorted.reserve(atoms.size());
    for (const std::uint32_t atom : atoms) {
        Vec3i image;
        box.wrap(unsorted.emplace_back(Point{positions[atom], atom}).position, image);
    }
    choose_axes(unsorted, cutoff);

    starts_.resize(axes_[0].stored * axes_[1].stored * axes_[2].stored + 2);
    std::vector<std::size_t> slots(unsorted.size());
    for (std::size_t index = 0; index < slots.size(); ++index) {
        const Cell cell = cell_of(unsorted[index].position);
        for (const int axis : {2, 1, 0}) {
            slots[index] = slots[index] * axes_[axis].stored + place_of(axes_[axis], cell[axis]).slot;
        }
        ++starts_[slots[index] + 2];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (std::size_t index = 0; index < slots.size(); ++index) {
        points_[starts_[slots[index] + 1]++] = unsorted[index];
    }
}

void CellGrid::choose_axes(std::span<const Point> points, double cutoff) {
    Bounds span;
    span.lo = span.hi = points.empty() ? Vec3d{} : box_.to_fractional(points[0].position);
    for (const Point& point : points) {
        span.include(box_.to_fractional(point.position));
    }
    const Vec3d heights = box_.heights();
    const auto count = static_cast<double>(points.size());
    // Cells along x lie side by side in memory, so thin ones cost nothing. Across, they pay only if they are full.
    const double across = count * std::pow(cutoff, 3) / box_.volume() > 24 ? 2 : 1;
    double images = 1;
    for (int index = 0; index < 3; ++index) {
        const double parts = index == 0 ? 4 : across;
        const double wanted = std::min(parts * heights[index] / cutoff * (1 - 1e-9), farthest_cell);
        Axis& axis = axes_[index];
        if (box_.periodic[index]) {
            axis.per_edge = std::max(std::floor(wanted), 1.0);
            const double reach = std::ceil(std::min(parts * axis.per_edge / wanted, most_images));
            images *= 2 * reach / axis.per_edge;
            axis.period = axis.stored = static_cast<std::int64_t>(axis.per_edge);
            axis.reach = static_cast<std::int64_t>(reach);
        } else if (span.lo[index] == span.hi[index]) {
            axis = {.per_edge = 0, .stored = 1};
        } else {
            const double cells =
                std::clamp((span.hi[index] - span.lo[index]) * wanted + 2, 2 * parts + 1, farthest_cell);
            axis = {wanted, 0, static_cast<std::int64_t>(cells), static_cast<std::int64_t>(parts)};
        }
    }
    if (images > most_images) {
        throw Error(fmt::format("a compute's cut-off of {:g} reaches over a million periodic images", cutoff));
    }

    const auto size = [](const Axis& axis) { return static_cast<double>(axis.stored); };
    const auto slack = [&](const Axis& axis) { return size(axis) / static_cast<double>(2 * axis.reach + 1); };
    while (size(axes_[0]) * size(axes_[1]) * size(axes_[2]) > 8 * count + 4096) {
        Axis& widest = *std::ranges::max_element(axes_, {}, slack);
        if (slack(widest) < 2) {
            break;
        }
        widest.stored /= 2;
    }
    for (Axis& axis : axes_) {
        if (axis.period > 0) {
            axis.period -= axis.period % axis.stored;
            axis.per_edge = static_cast<double>(axis.period);
        }
    }
}

CellGrid::Cell CellGrid::cell_of(const Vec3d& position) const {
    const Vec3d fraction = box_.to_fractional(position);
    Cell cell;
    for (int index = 0; index < 3; ++index) {
        const Axis& axis = axes_[index];
        const double place = axis.period > 0
                                 ? std::clamp(fraction[index] * axis.per_edge, 0.0, axis.per_edge - 1)
                                 : std::clamp(fraction[index] * axis.per_edge, -farthest_cell, farthest_cell);
        cell[index] = static_cast<std::int64_t>(std::floor(place));
    }
    return cell;
}

CellGrid::Place CellGrid::place_of(const Axis& axis, std::int64_t cell) {
    return {cell - floor_divide(cell, axis.stored) * axis.stored,
            axis.period > 0 ? floor_divide(cell, axis.period) : 0};
}

/// By no more than to the fold.
void CellGrid::advance(const Axis& axis, std::int64_t& cell, Place& place, std::int64_t count) {
    cell += count;
    place.slot += count;
    if (place.slot == axis.stored) {
        place = place_of(axis, cell);
    }
}

std::size_t CellGrid::find(const Point& center, bool is_half, std::vector<Neighbor>& found) const {
    const Cell home = cell_of(center.position);
    std::size_t count = 0;
    const auto scan = [&](std::size_t first, std::size_t last, const Vec3d& origin) {
        if (found.size() < count + last - first) {
            found.resize(2 * (count + last - first));
        }
        Neighbor* next = found.data() + count;
        for (const Point& point : std::span(points_).subspan(first, last - first)) {
            const Vec3d offset = point.position - origin;
            const double squared = squared_length(offset);
            *next = {offset, squared, point.atom, 0};
            // Without a branch, which could not be predicted. Only an atom itself is at no distance from it.
            next += static_cast<int>(squared < squared_cutoff_) &
                    static_cast<int>(squared > 0 || point.atom != center.atom);
        }
        count = next - found.data();
    };
    const auto scan_row = [&](const Place& y, const Place& z, bool starts_at_center) {
        const std::uint32_t* const row = &starts_[(z.slot * axes_[1].stored + y.slot) * axes_[0].stored];
        std::int64_t cell = home[0] - (starts_at_center ? 0 : axes_[0].reach);
        for (Place x = place_of(axes_[0], cell); cell <= home[0] + axes_[0].reach;) {
            const std::int64_t length = std::min(home[0] + axes_[0].reach + 1 - cell, axes_[0].stored - x.slot);
            const std::size_t first =
                std::exchange(starts_at_center, false) ? &center - points_.data() + 1 : row[x.slot];
            const Vec3d shift = box_.span(vec3_cast<double>(Vec3<std::int64_t>{x.image, y.image, z.image}));
            scan(first, row[x.slot + length], center.position - shift);
            advance(axes_[0], cell, x, length);
        }
    };

    std::int64_t layer = home[2] - (is_half ? 0 : axes_[2].reach);
    for (Place z = place_of(axes_[2], layer); layer <= home[2] + axes_[2].reach; advance(axes_[2], layer, z, 1)) {
        const bool is_half_layer = is_half && layer == home[2];
        std::int64_t row = home[1] - (is_half_layer ? 0 : axes_[1].reach);
        for (Place y = place_of(axes_[1], row); row <= home[1] + axes_[1].reach; advance(axes_[1], row, y, 1)) {
            scan_row(y, z, is_half_layer && row == home[1]);
        }
    }
    return count;
}

}  // namespace brisk::lammps
