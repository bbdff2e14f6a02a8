#include "backend/gpu/molecular/brick_grid.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "physics/number.h"
#include "plan/seen_density.h"

namespace brisk::gpu::molecular {
namespace {

constexpr std::size_t sampled_atoms = 1024;
constexpr std::size_t atoms_per_straggler = 128;
constexpr double bricks_always_affordable = 1 << 18;
/// Vacuum is folded away if it takes more bricks than both of these allow.
constexpr double harmless_bricks = 2048;
constexpr double most_bricks_per_full_one = 6;

double product(const Vec3d& v) { return v.x * v.y * v.z; }

/// As a multiple of the edge. It only steers the folding, so a sample will do.
double occupied_share(const State& state, int axis) {
    const bool is_periodic = state.box.periodic[axis];
    std::vector<double> places;
    // An odd step is unlikely to be the period of a lattice.
    for (std::size_t atom = 0; atom < state.positions.size(); atom += state.positions.size() / sampled_atoms | 1) {
        const double place = state.box.to_fractional(state.positions[atom])[axis];
        if (std::isfinite(place)) {
            places.push_back(is_periodic ? place - std::floor(place) : place);
        }
    }
    if (places.empty()) {
        return 0;
    }
    std::ranges::sort(places);
    if (!is_periodic) {
        const std::size_t stragglers = places.size() / atoms_per_straggler;
        return 1.05 * (places[places.size() - 1 - stragglers] - places[stragglers]);
    }
    double gap = places.front() + 1 - places.back();
    for (std::size_t k = 1; k < places.size(); ++k) {
        gap = std::max(gap, places[k] - places[k - 1]);
    }
    return 1 - gap;
}

/// The side of a cube that holds `volume` of a body with these spans.
double side_for(double volume, const Vec3d& spans) {
    std::array sorted{spans.x, spans.y, spans.z};
    std::ranges::sort(sorted);
    for (int thin = 0; thin < 3; volume /= sorted[thin++]) {
        if (const double side = std::pow(volume, 1.0 / (3 - thin)); side <= sorted[thin]) {
            return side;
        }
    }
    return sorted.back();
}

/// Halves, while bricks are too many, the period that is most above its floor.
void halve_periods(Vec3d& periods, const Vec3d& floors, double most_volume) {
    while (product(periods) > most_volume) {
        int axis = 0;
        for (const int other : {1, 2}) {
            axis = periods[other] / floors[other] > periods[axis] / floors[axis] ? other : axis;
        }
        if (periods[axis] < 2 * floors[axis]) {
            return;
        }
        periods[axis] /= 2;
    }
}

Folding choose_folding(const State& state, const Occupation& occupation, const BrickWishes& wishes, double side) {
    const Box& box = state.box;
    const Vec3d heights = box.heights();
    Vec3d periods = heights;
    if (wishes.may_stretch) {
        const double least = 2.3 * (wishes.farthest + 2.2 * side);  // It needs no image bits.
        const double full_bricks = static_cast<double>(state.positions.size()) / wishes.atoms_per_brick;
        const double most_volume = std::max(harmless_bricks, most_bricks_per_full_one * full_bricks) * cube(side);
        Vec3d floors;
        Vec3d filled;
        for (int axis = 0; axis < 3; ++axis) {
            filled[axis] = std::max(occupation.spans[axis], side);
        }
        halve_periods(filled, {least, least, least}, most_volume);
        for (int axis = 0; axis < 3; ++axis) {
            floors[axis] = std::max(filled[axis] + wishes.farthest, least);
            periods[axis] = box.periodic[axis] ? heights[axis] : floors[axis];
        }
        halve_periods(periods, floors, most_volume);
    }
    Folding folding;
    for (int axis = 0; axis < 3; ++axis) {
        folding.stretches[axis] = periods[axis] / heights[axis];
        folding.masks[axis] =
            box.periodic[axis] ? static_cast<unsigned>(std::min(1 / folding.stretches[axis], 0x1p32) - 1) : ~0U;
    }
    return folding;
}

}  // namespace

Box Folding::applied_to(const Box& box) const {
    const Vec3d lengths{box.lengths.x * stretches.x, box.lengths.y * stretches.y, box.lengths.z * stretches.z};
    return {box.origin, lengths, box.xy * stretches.y, box.xz * stretches.z, box.yz * stretches.z};
}

Occupation::Occupation(const State& state, double reach) {
    const Vec3d heights = state.box.heights();
    Folding snug;
    for (int axis = 0; axis < 3; ++axis) {
        spans[axis] = std::max(occupied_share(state, axis) * heights[axis], reach);
        snug.stretches[axis] = state.box.periodic[axis] ? 1 : spans[axis] / heights[axis];
    }
    const Box box = snug.applied_to(state.box);
    density = std::max(
        box == state.box ? seen_density(state, reach) : seen_density({.box = box, .positions = state.positions}, reach),
        1 / box.volume());
}

BrickGrid::BrickGrid(const State& state, const Occupation& occupation, const BrickWishes& wishes) {
    const double full_volume = wishes.atoms_per_brick / occupation.density;
    const double side = side_for(full_volume, occupation.spans);
    folding = choose_folding(state, occupation, wishes, side);
    const Box box = folding.applied_to(state.box);
    const double most_bricks = std::max(bricks_always_affordable, static_cast<double>(state.positions.size()) / 32);
    const double volume = std::max(folding.is_active() ? cube(side) : full_volume, box.volume() / most_bricks);
    const Vec3d heights = box.heights();
    // Each count is rounded in turn, and the later ones make up for it.
    double wanted = box.volume() / volume;
    double rest = product(heights);
    for (int axis = 0; axis < 3; ++axis) {
        const double share = heights[axis] * std::pow(wanted / rest, 1.0 / (3 - axis));
        bricks[axis] = static_cast<int>(std::clamp(std::floor(share + (axis == 2 ? 0.8 : 0.5)), 1.0, 1024.0));
        wanted /= bricks[axis];
        rest /= heights[axis];
    }

    for (int axis = 0; axis < 3; ++axis) {
        // Separations count from a point in the own brick; for folds they end at any point in the other's.
        const double margin = (folding.masks[axis] != 0 ? 2.0 : 1.0) / bricks[axis];
        const auto least_height = [&] { return wishes.farthest / (std::ldexp(0.5, image_bits[axis]) - margin); };
        while (!(least_height() >= 0 && least_height() < (wishes.box_changes ? 0.95 : 1) * heights[axis])) {
            ++image_bits[axis];
        }
        least_heights[axis] = least_height() / folding.stretches[axis];
    }
}

}  // namespace brisk::gpu::molecular
