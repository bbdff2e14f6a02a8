#include "backend/gpu/space.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "plan/backend.h"

namespace brisk::gpu {
namespace {

/// The length of an unbounded axis, in list radii. Anchors still resolve it to a thousandth of a radius.
constexpr double unbounded_radii = 0x1p20;
constexpr double most_radii_per_edge = 0x1p26;
constexpr double anchor_unit = 0x1p-32;

/// A period must exceed two list radii, and this much more for the rounding that the search allows for.
constexpr double rounding_room = 0.1;
constexpr std::size_t sampled_atoms = 512;

constexpr double atoms_per_cell = 2;
constexpr double first_cells_per_radius = 8;
constexpr double fewest_cells_per_radius = 1.0 / 16;
constexpr double most_stored_cells_per_atom = 2;
constexpr double longest_run_in_radii = 32;
constexpr unsigned most_scan_chunks = 1024;

std::array<double, 6> triangle(const Box& box, const Vec3d& scale) {
    return {box.lengths.x * scale.x, box.lengths.y * scale.y, box.lengths.z * scale.z,
            box.xy * scale.y,        box.xz * scale.z,        box.yz * scale.z};
}

Box with_scaled_edges(Box box, const Vec3d& scale) {
    const auto [lx, ly, lz, xy, xz, yz] = triangle(box, scale);
    return {box.origin, {lx, ly, lz}, xy, xz, yz, box.periodic};
}

/// The box with each unbounded axis made long, and centred on the atoms.
Box closed_box(const State& state, double longest_radius) {
    const Box& box = state.box;
    Vec3d scale{1, 1, 1};
    Vec3d middle;
    for (int axis = 0; axis < 3; ++axis) {
        if (box.periodic[axis]) {
            continue;
        }
        double low = state.positions.empty() ? 0 : box.to_fractional(state.positions.front())[axis];
        double high = low;
        for (const Vec3d& position : state.positions) {
            low = std::min(low, box.to_fractional(position)[axis]);
            high = std::max(high, box.to_fractional(position)[axis]);
        }
        middle[axis] = (low + high) / 2;
        scale[axis] = std::max(unbounded_radii * longest_radius / box.heights()[axis], 4 * (high - low));
    }
    Box closed = with_scaled_edges(box, scale);
    closed.origin += box.span(middle);
    return closed;
}

/// Each edge less its largest gap, with some room to spread. It only steers the folding, so a sample will do.
Vec3d occupied_shares(const Box& cell, const std::vector<Vec3d>& positions) {
    Vec3d shares;
    for (int axis = 0; axis < 3 && !positions.empty(); ++axis) {
        std::vector<double> places;
        for (std::size_t atom = 0; atom < positions.size(); atom += positions.size() / sampled_atoms + 1) {
            const double place = cell.to_fractional(positions[atom])[axis];
            places.push_back(place - std::floor(place));
        }
        std::ranges::sort(places);
        double gap = places.front() + 1 - places.back();
        for (std::size_t k = 1; k < places.size(); ++k) {
            gap = std::max(gap, places[k] - places[k - 1]);
        }
        shares[axis] = 1.25 * (1 - gap);
    }
    return shares;
}

/// Cells along each edge, before and after folding.
struct Division {
    Vec3d cells, stored;

    double stored_count() const { return stored.x * stored.y * stored.z; }
};

/// Folds the longest direction until the cells fit the budget. `least` cells stay, so that no neighbourhood overlaps
/// itself.
Division fold(const Vec3d& cells, const Vec3d& occupied, const Vec3d& least, double budget) {
    Division division{cells, cells};
    for (int axis = 0; axis < 3; ++axis) {
        division.stored[axis] = std::min(cells[axis], std::ceil(cells[axis] * occupied[axis]) + least[axis]);
    }
    while (division.stored_count() > budget) {
        int longest = 0;
        for (int axis = 1; axis < 3; ++axis) {
            longest = division.stored[axis] / least[axis] > division.stored[longest] / least[longest] ? axis : longest;
        }
        if (division.stored[longest] < 2 * least[longest]) {
            break;
        }
        division.stored[longest] = std::floor(division.stored[longest] / 2);
    }
    // The search expects the box to end where a fold does.
    division.cells.x = division.stored.x * std::floor(cells.x / division.stored.x);
    return division;
}

}  // namespace

Space::Space(const State& state, double longest_radius, double most_strain)
    : cell_(closed_box(state, longest_radius)),
      occupied_(occupied_shares(cell_, state.positions)),
      longest_radius_(longest_radius),
      shrinkage_(1 - most_strain),
      atom_count_(state.positions.size()) {
    for (int axis = 0; axis < 3; ++axis) {
        const double radii = shrinkage_ * cell_.heights()[axis] / longest_radius;
        if (!(radii < most_radii_per_edge)) {
            throw BackendLimit(fmt::format("the system is {:.3g} list radii wide; the GPU back ends take up to {:.3g}",
                                           radii, most_radii_per_edge));
        }
        period_exponent_[axis] = static_cast<int>(std::ceil(std::log2((2 + rounding_room) / radii)));
    }
    grid(longest_radius, 0);  // The widest cells with the longest radius: refuses now what it might refuse later.
    const Vec3i bits = image_bits();
    const double most_atoms = std::exp2(special_shift - bits.x - bits.y - bits.z);
    if (static_cast<double>(atom_count_) >= most_atoms) {
        throw BackendLimit(
            fmt::format("in a box of this size the GPU back ends take fewer than {:.0f} atoms", most_atoms));
    }
}

Geometry Space::geometry() const {
    Geometry geometry{};
    const Vec3d x = cell_.edge_multiples({1, 0, 0});
    const Vec3d y = cell_.edge_multiples({0, 1, 0});
    const Vec3d z = cell_.edge_multiples({0, 0, 1});
    std::ranges::copy(std::array{x.x, y.y, z.z, y.x, z.x, z.y}, geometry.inverse_edges);
    std::ranges::copy(triangle(cell_, {1, 1, 1}), geometry.edges);
    std::ranges::copy(triangle(cell_, {anchor_unit, anchor_unit, anchor_unit}), geometry.anchor_edges);
    for (int axis = 0; axis < 3; ++axis) {
        geometry.origin[axis] = cell_.origin[axis];
        geometry.periods_per_edge[axis] = std::exp2(-period_exponent_[axis]);
        geometry.farthest_fraction[axis] = cell_.periodic[axis] ? std::numeric_limits<double>::infinity() : 0.49;
        geometry.wraps[axis] = cell_.periodic[axis] ? 1 : 0;
    }
    return geometry;
}

Vec3i Space::image_bits() const {
    return {std::max(period_exponent_.x, 0), std::max(period_exponent_.y, 0), std::max(period_exponent_.z, 0)};
}

std::array<double, 6> Space::coordinate_edges(Precision precision) const {
    const int bits = precision == Precision::mixed ? 32 : 64;
    return triangle(cell_, {std::exp2(period_exponent_.x - bits), std::exp2(period_exponent_.y - bits),
                            std::exp2(period_exponent_.z - bits)});
}

Grid Space::grid(double radius, std::optional<unsigned> most_neighbours) const {
    for (const double element : triangle(cell_, {anchor_unit, anchor_unit, anchor_unit})) {
        radius += std::abs(element);  // Anchors are rounded down.
    }
    const Vec3d radii = (shrinkage_ / radius) * cell_.heights();
    const auto divide = [&](double cells_per_radius, double budget) {
        const Vec3d cells{std::clamp(std::floor(radii.x * cells_per_radius), 1.0, 0x1p30),
                          std::clamp(std::floor(radii.y), 1.0, 0x1p30), std::clamp(std::floor(radii.z), 1.0, 0x1p30)};
        return fold(cells, occupied_, {4 * std::ceil(cells_per_radius) + 1, 3, 3}, budget);
    };

    // Cells are one radius wide and high, and short along x. Longer cells save memory at less cost than folding does.
    const double sphere = 4 * std::numbers::pi / 3;
    const double finest = most_neighbours ? (*most_neighbours + 1) / sphere / atoms_per_cell : first_cells_per_radius;
    const double budget = most_stored_cells_per_atom * static_cast<double>(atom_count_) + 4096;
    const double excess = divide(finest, std::numeric_limits<double>::infinity()).stored_count() / budget;
    const Division division = divide(std::max(finest / std::clamp(excess, 1.0, 8.0), fewest_cells_per_radius), budget);

    Grid grid{};
    Vec3d spanned;  // The most of each edge that lies between a group's leader and another of its atoms.
    for (int axis = 0; axis < 3; ++axis) {
        grid.cells[axis] = static_cast<unsigned>(division.cells[axis]);
        grid.stored[axis] = static_cast<unsigned>(division.stored[axis]);
        grid.reach[axis] = static_cast<int>(std::ceil(division.cells[axis] / radii[axis]));
        spanned[axis] = 1 / division.cells[axis];
    }
    grid.longest_run =
        static_cast<unsigned>(std::min(longest_run_in_radii * radius / cell_.lengths.x, 1.0) * division.cells.x);
    if (grid.stored[0] < grid.cells[0]) {
        grid.longest_run = std::min(grid.longest_run, grid.stored[0] - 2 * grid.reach[0] - 1);
    }
    spanned.x += grid.longest_run / division.cells.x;

    const auto [xx, yy, zz, xy, xz, yz] = triangle(cell_, spanned);
    const Vec3d farthest{xx + std::abs(xy) + std::abs(xz), yy + std::abs(yz), zz};
    const double float_error = 1e-6 * square(std::sqrt(squared_length(farthest)) + radius);
    grid.radius_squared = static_cast<float>(square(radius) + float_error);

    grid.stored_count = static_cast<unsigned>(division.stored_count());
    const unsigned tile = sort_group * cells_per_scan_thread;
    grid.cells_per_chunk = tile * std::max(2U, grid.stored_count / tile / most_scan_chunks + 1);
    // Beyond this, a far atom could be listed, and its coordinates would wrap to within the cut-off.
    if (square(radius) + 2 * float_error > square((1 + rounding_room / 2) * longest_radius_)) {
        throw BackendLimit("the box is too strongly sheared for the GPU back ends");
    }
    return grid;
}

}  // namespace brisk::gpu
