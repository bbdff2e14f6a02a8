#include "backend/gpu/molecular/list_plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <tuple>

#include "backend/gpu/molecular/knob.h"
#include "plan/backend.h"
#include "plan/inert_types.h"
#include "plan/list_buffer.h"
#include "plan/seen_density.h"
#include "plan/step_traits.h"

namespace brisk::gpu::molecular {
namespace {

/// Three clusters each way, with room to spare in a group of threads.
constexpr double atoms_per_brick = 224;
constexpr double bricks_always_affordable = 1 << 18;
/// Of the skin of a list that misses no pair, as a share of the cut-off.
constexpr double exact_skin = 0.2;
/// Clusters list an atom that is near any of theirs, so most pairs just past the list's radius are there too.
constexpr double exposed_share = 0.25;

// Costs, in units of the pair kernel's work on one entry.
constexpr double pruning_per_entry = 0.35;
constexpr double search_per_entry = 1.5;
constexpr double sorting_per_cluster = 150;
constexpr double pruning_latency = 2.5e5;
constexpr double search_latency = 4e6;

void check_support(const System& system, const Box& box) {
    const ForceField& force_field = system.force_field;
    if (!force_field.embedding_layers.empty() || !force_field.three_body_layers.empty()) {
        throw BackendLimit("molecular runs on a GPU take no many-body potentials");
    }
    if (box.periodic != std::array{true, true, true}) {
        throw BackendLimit("molecular runs on a GPU need a box that is periodic along all edges");
    }
    if (force_field.type_count > label_type_mask) {
        throw BackendLimit(fmt::format("molecular runs on a GPU take at most {} atom types", int{label_type_mask}));
    }
    for (const PairLayer& layer : force_field.pair_layers) {
        if (!system.special_pairs.empty() &&
            (layer.acts_on_excluded_pairs() || layer.special_scale != std::array<double, 3>{})) {
            throw BackendLimit("molecular runs on a GPU need special pairs to be wholly excluded");
        }
    }
}

}  // namespace

ListPlan::ListPlan(const System& system, const State& state, const StepPlan& plan)
    : inert_types(brisk::inert_types(system.force_field)), cutoff(system.force_field.cutoff()) {
    check_support(system, state.box);
    for (const PairLayer& layer : system.force_field.pair_layers) {
        if (layer.acts_on_charges()) {
            coulomb_cutoff = std::max(coulomb_cutoff, std::ranges::max(layer.cutoff.values));
        }
    }
    const double atoms = std::max<double>(system.atom_count(), 1);
    inert_share_ = std::ranges::count_if(system.types, [&](int type) { return inert_types[type]; }) / atoms;
    density = std::max(cutoff > 0 ? seen_density(state, cutoff) : 0, atoms / state.box.volume());
    choose_schedule(system, state, plan);
    choose_bricks(state.box, system.atom_count(), changes_box(plan));
}

double ListPlan::entries_per_cluster(double skin) const {
    // Half of the atoms within reach of a cube that is a little smaller than the cluster.
    const double side = 0.6 * std::cbrt(int{cluster_size} / density);
    const auto within = [&](double r) {
        return density / 2 *
               (cube(side) + 6 * square(side) * r + std::numbers::pi * square(r) * (3 * side + 4 * r / 3));
    };
    return (1 - inert_share_) * within(cutoff + skin) + inert_share_ * within(coulomb_cutoff + skin);
}

Reach ListPlan::reach(double skin) const {
    constexpr double rounding = 1 + 1e-5;
    return {static_cast<float>(rounding * square(cutoff + skin)),
            static_cast<float>(coulomb_cutoff > 0 ? rounding * square(coulomb_cutoff + skin) : -1)};
}

void ListPlan::choose_schedule(const System& system, const State& state, const StepPlan& plan) {
    if (!moves_atoms(plan)) {
        return;
    }
    if (!ListBuffer::applies(system, plan)) {
        outer_skin = inner_skin = exact_skin * cutoff;
        search_interval = prune_interval = 4;
        return;
    }
    is_exact = false;
    const ListBuffer buffer(system, state, plan);
    const double clusters = static_cast<double>(system.atom_count() + 1) / int{cluster_size};
    // Intervals that divide 100 fit those of couplings and output, so few different graphs arise.
    std::vector<std::pair<int, double>> skins;
    for (const int life : {1, 2, 4, 5, 10, 20, 25, 50, 100}) {
        skins.emplace_back(life, buffer.skin(life, knob("EXPOSED", exposed_share), 0.5));
    }
    double least_cost = INFINITY;
    for (const auto& [search, outer] : skins) {
        for (const auto& [prune, inner] : skins) {
            const double listed = entries_per_cluster(outer);
            const double cost = entries_per_cluster(inner) +
                                (pruning_per_entry * listed + pruning_latency / clusters) / prune +
                                (search_per_entry * listed + sorting_per_cluster + search_latency / clusters) / search;
            if (search % prune == 0 && cost < least_cost && search == knob("SEARCH", search) &&
                prune == knob("PRUNE", prune)) {
                least_cost = cost;
                std::tie(search_interval, outer_skin, prune_interval, inner_skin) =
                    std::tie(search, outer, prune, inner);
            }
        }
    }
    outer_skin = knob("OUTER", outer_skin);
    inner_skin = knob("INNER", inner_skin);
}

void ListPlan::choose_bricks(const Box& box, std::size_t atom_count, bool box_changes) {
    const double most_bricks = std::max(bricks_always_affordable, static_cast<double>(atom_count) / 32);
    const double volume = std::max(knob("BRICK", atoms_per_brick) / density, box.volume() / most_bricks);
    const Vec3d heights = box.heights();
    // Each count is rounded in turn, and the later ones make up for it.
    double wanted = box.volume() / volume;
    double rest = heights.x * heights.y * heights.z;
    for (int axis = 0; axis < 3; ++axis) {
        const double share = heights[axis] * std::pow(wanted / rest, 1.0 / (3 - axis));
        bricks[axis] = static_cast<int>(std::clamp(std::floor(share + (axis == 2 ? 0.8 : 0.5)), 1.0, 1024.0));
        wanted /= bricks[axis];
        rest /= heights[axis];
    }

    // A listed atom is at most a brick, the list's radius and what two atoms may drift from its cluster's first.
    const double farthest = 1.1 * cutoff + 4 * outer_skin;
    for (int axis = 0; axis < 3; ++axis) {
        const auto least_height = [&] { return farthest / (std::ldexp(0.5, image_bits[axis]) - 1.0 / bricks[axis]); };
        while (!(least_height() >= 0 && least_height() < (box_changes ? 0.95 : 1) * heights[axis])) {
            ++image_bits[axis];
        }
        least_heights[axis] = least_height();
    }

    const std::size_t brick_count = std::size_t{1} * bricks.x * bricks.y * bricks.z;
    cluster_room = (atom_count + (cluster_size - 1) * std::min(brick_count, atom_count)) / cluster_size + 1;
    const double slots = std::ldexp(1, mask_shift - image_bits.x - image_bits.y - image_bits.z);
    if (static_cast<double>(cluster_room) * int{cluster_size} > slots) {
        throw BackendLimit(fmt::format(
            "a molecular run on a GPU in a box of this shape takes about {:.0f} atoms at most", 0.96 * slots));
    }
}

}  // namespace brisk::gpu::molecular
