#include "backend/gpu/molecular/list_plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <tuple>

#include "plan/backend.h"
#include "plan/inert_types.h"
#include "plan/list_buffer.h"
#include "plan/step_traits.h"

namespace brisk::gpu::molecular {
namespace {

using SchemeKind = PairScheme::Kind;

/// Three clusters each way, with room to spare in a group of threads.
constexpr double atoms_per_brick = 224;
/// Nearly the eight superclusters that are arranged at once.
constexpr double atoms_per_brick_of_superclusters = 480;
/// Clusters list an atom that is near any of theirs, so most pairs just past the list's radius are there too. The share
/// that is not is about this over the number of a cluster's atoms that reach so far.
constexpr double exposed_atoms = 1.3;
constexpr double least_exposed_share = 0.25;
/// The outer list's part of the tolerance. Its skin costs less than the inner one's.
constexpr double outer_tolerance_share = 0.2;
/// Where nothing interacts, atoms are sorted only for the meshes' sake.
constexpr int idle_search_interval = 100;
constexpr int most_teams = 8;
/// With fewer atoms than this in range of each, a cluster's list would not fill a team.
constexpr double fewest_neighbours_for_tiles = 6;

// Costs, in units of the pair kernel's work on one entry.
constexpr double pruning_per_entry = 0.35;
constexpr double pruning_per_entry_in_loop = 1;
constexpr double search_per_entry = 1.5;
constexpr double sorting_per_cluster = 150;
constexpr double pruning_latency = 2.5e5;
constexpr double search_latency = 4e6;

void check_support(const ForceField& force_field) {
    if (!force_field.embedding_layers.empty() || !force_field.three_body_layers.empty()) {
        throw BackendLimit(
            "on a GPU, many-body potentials need the atom scheme's full lists, and no bonded terms, constraints, "
            "rigid bodies or mesh");
    }
    if (force_field.type_count > label_type_mask) {
        throw BackendLimit(fmt::format("molecular runs on a GPU take at most {} atom types", int{label_type_mask}));
    }
}

void check_threads(const PairScheme& scheme) {
    const int threads = scheme.threads_per_list;
    if (scheme.kind == SchemeKind::atom) {
        if (!std::has_single_bit(static_cast<unsigned>(threads)) || threads > term_group) {
            throw BackendLimit(fmt::format("the threads of an atom must be a power of two up to {}", int{term_group}));
        }
    } else if (scheme.kind == SchemeKind::cell) {
        if (threads != team_size) {
            throw BackendLimit("the cell scheme has no lists to share among threads");
        }
    } else if (threads < team_size || threads % team_size != 0 || threads > most_teams * team_size) {
        throw BackendLimit(fmt::format("the threads of a cluster's list must be a multiple of {} up to {}",
                                       int{team_size}, most_teams * team_size));
    }
}

}  // namespace

ListPlan::ListPlan(const System& system, const State& state, const StepPlan& plan, std::size_t resident_threads)
    : scheme(plan.scheme),
      inert_types(brisk::inert_types(system.force_field)),
      cutoff(system.force_field.cutoff()),
      atom_count_(std::max<double>(system.atom_count(), 1)) {
    check_support(system.force_field);
    for (const PairLayer& layer : system.force_field.pair_layers) {
        if (layer.acts_on_charges()) {
            coulomb_cutoff = std::max(coulomb_cutoff, std::ranges::max(layer.cutoff.values));
        }
    }
    inert_share_ = std::ranges::count_if(system.types, [&](int type) { return inert_types[type]; }) / atom_count_;
    has_inert_atoms = inert_share_ > 0;
    const Occupation occupation(state, cutoff > 0 ? cutoff : std::cbrt(state.box.volume() / atom_count_));
    density = occupation.density;
    const bool box_changes = changes_box(plan);
    choose_kind();
    choose_schedule(system, state, plan);
    choose_bricks(system, state, occupation, box_changes);
    if (!system.special_pairs.empty()) {
        choose_partner_images(state.box, box_changes);
    }
    choose_threads(static_cast<double>(resident_threads));
}

std::string ListPlan::description() const {
    const char* lists = has_full_lists() ? "full" : "half";
    const int threads = scheme.threads_per_list;
    switch (scheme.kind) {
        case SchemeKind::atom:
            return fmt::format("{} per-atom lists with {} thread{} an atom", lists, threads, threads > 1 ? "s" : "");
        case SchemeKind::cluster:
            return fmt::format("{} lists of 8 x 8 cluster pairs with {} threads a cluster", lists, threads);
        case SchemeKind::supercluster:
            return fmt::format("{} lists of superclusters with {} threads each", lists, threads);
        case SchemeKind::cell:
            return "cells with no list";
        default:
            return fmt::format("{} lists of 8 x 1 tiles with {} threads a cluster", lists, threads);
    }
}

double ListPlan::listed_atoms(double atoms, double skin) const {
    // The atoms fill a cube that is a little smaller than their share of space.
    const double side = 1.2 * (std::cbrt(atoms) - 1) / std::cbrt(density);
    const auto within = [&](double r) {
        return density / (has_full_lists() ? 1 : 2) *
               (cube(side) + 6 * square(side) * r + std::numbers::pi * square(r) * (3 * side + 4 * r / 3));
    };
    return (1 - inert_share_) * within(cutoff + skin) + inert_share_ * within(coulomb_cutoff + skin);
}

ListCosts ListPlan::costs() const {
    const double fixed = sorting_per_cluster + (search_latency + pruning_latency) * int{cluster_size} / atom_count_;
    const double listed = listed_atoms(cluster_size, 0.2 * cutoff);
    return {.build_over_step = (search_per_entry + pruning_per_entry + fixed / listed),
            .padding = 0.9 / std::cbrt(density)};
}

void ListPlan::lay_out(Layout& layout) const {
    const auto reach = [&](double skin) {
        const auto squared = [&](double radius) {
            constexpr double rounding = 1 + 1e-5;
            return static_cast<float>(radius > 0 ? rounding * square(radius + skin) : -1);
        };
        return Reach{squared(cutoff), squared(coulomb_cutoff)};
    };
    for (int axis = 0; axis < 3; ++axis) {
        layout.bricks[axis] = grid.bricks[axis];
        layout.least_heights[axis] = grid.least_heights[axis];
        layout.fold_masks[axis] = grid.folding.masks[axis];
        layout.partner_images[axis] = partner_images[axis];
    }
    layout.cluster_room = cluster_room;
    layout.outer = reach(outer_skin);
    layout.inner = reach(inner_skin);
    layout.bare = reach(0);
    layout.cutoff = cutoff;
    layout.skin = outer_skin;
}

void ListPlan::choose_kind() {
    if (is(SchemeKind::automatic)) {
        const bool is_sparse = 4 * std::numbers::pi / 3 * cube(cutoff) * density < fewest_neighbours_for_tiles;
        const int threads = scheme.threads_per_list;
        scheme.kind = (threads > 0 ? threads < team_size : is_sparse) ? SchemeKind::atom : SchemeKind::tile;
    }
    if (is(SchemeKind::cell)) {
        scheme.lists = PairScheme::Lists::full;
    } else if (scheme.lists == PairScheme::Lists::automatic) {
        scheme.lists = PairScheme::Lists::half;
    }
}

void ListPlan::choose_schedule(const System& system, const State& state, const StepPlan& plan) {
    if (cutoff == 0) {
        search_interval = prune_interval = idle_search_interval;
        return;
    }
    if (!moves_atoms(plan)) {
        return;
    }
    if (!ListBuffer::applies(system, plan)) {
        is_exact = true;
        outer_skin = inner_skin = SkinTuner(cutoff, costs(), state, plan).skin();
        return;
    }
    const ListBuffer buffer(system, state, plan);
    const double clusters = (atom_count_ + 1) / int{cluster_size};
    // Intervals that divide 100 fit those of couplings and output, so few different graphs arise.
    const double reaching = std::max(int{cluster_size} * (1 - inert_share_), 1.0);
    const double exposed = std::clamp(exposed_atoms / reaching, least_exposed_share, 1.0);
    std::vector<std::pair<int, double>> outer_skins;
    std::vector<std::pair<int, double>> inner_skins;
    for (const int life : {1, 2, 4, 5, 10, 20, 25, 50, 100}) {
        outer_skins.emplace_back(life, buffer.skin(life, exposed, outer_tolerance_share));
        inner_skins.emplace_back(life,
                                 buffer.skin(life, is(SchemeKind::atom) ? 1 : exposed, 1 - outer_tolerance_share));
    }
    const double pruning = is(SchemeKind::supercluster) ? pruning_per_entry_in_loop : pruning_per_entry;
    double least_cost = INFINITY;
    for (const auto& [search, outer] : outer_skins) {
        for (const auto& [prune, inner] : inner_skins) {
            const double listed = listed_atoms(cluster_size, std::max(outer, inner));
            const double cost = listed_atoms(cluster_size, inner) +
                                (pruning * listed + pruning_latency / clusters) / prune +
                                (search_per_entry * listed + sorting_per_cluster + search_latency / clusters) / search;
            if (search % prune == 0 && cost < least_cost) {
                least_cost = cost;
                std::tie(search_interval, outer_skin, prune_interval, inner_skin) =
                    std::tie(search, outer, prune, inner);
            }
        }
    }
    outer_skin = std::max(outer_skin, inner_skin);
}

void ListPlan::choose_bricks(const System& system, const State& state, const Occupation& occupation, bool box_changes) {
    // The list's radius, and what two atoms may drift. That is a skin if no pair is missed.
    const double farthest = 1.1 * cutoff + (is_exact ? 2 * SkinTuner::thickest_skin * cutoff : 4 * outer_skin);
    grid = BrickGrid(state, occupation,
                     {.atoms_per_brick = has_superclusters() ? atoms_per_brick_of_superclusters : atoms_per_brick,
                      .farthest = farthest,
                      .may_stretch = system.meshes.empty(),
                      .box_changes = box_changes});

    const std::size_t padding = (has_superclusters() ? supercluster_size : cluster_size) - 1;
    const std::size_t slots = system.atom_count() + padding * std::min(grid.count(), system.atom_count());
    cluster_room = (slots / term_group + 1) * (term_group / cluster_size);
    const double most_slots = std::ldexp(1, mask_shift - grid.image_bits.x - grid.image_bits.y - grid.image_bits.z);
    if (static_cast<double>(cluster_room) * int{cluster_size} > most_slots) {
        throw BackendLimit(fmt::format("this scheme on a GPU in a box of this shape takes about {:.0f} atoms at most",
                                       most_slots * atom_count_ / static_cast<double>(slots + 1)));
    }
}

/// Images beyond the nearest are at least half a height away, and each further one a whole height more.
void ListPlan::choose_partner_images(const Box& box, bool box_changes) {
    for (int axis = 0; axis < 3; ++axis) {
        if (box.periodic[axis]) {
            partner_images[axis] =
                static_cast<int>(std::lround(cutoff / ((box_changes ? 0.95 : 1) * box.heights()[axis])));
            grid.least_heights[axis] = std::max(grid.least_heights[axis], cutoff / (partner_images[axis] + 0.5));
        }
    }
}

/// Threads share a list where that fills the device, as long as each has some work.
void ListPlan::choose_threads(double resident_threads) {
    int& threads = scheme.threads_per_list;
    const double clusters = static_cast<double>(cluster_room);
    // The registers of a cluster's team leave room for about a third of a device's threads.
    const double teams = resident_threads / (3.0 * int{team_size});
    const auto whole_teams = [](double wanted) {
        return team_size * static_cast<int>(std::clamp<double>(wanted, 1, most_teams));
    };
    if (threads != 0) {
        check_threads(scheme);
    } else if (is(SchemeKind::atom)) {
        const double neighbours = listed_atoms(1, inner_skin);
        const double useful = std::max(std::min(resident_threads / atom_count_, neighbours / 4), neighbours / 16);
        threads = static_cast<int>(std::bit_floor(static_cast<unsigned>(std::clamp<double>(useful, 1, team_size))));
    } else if (is(SchemeKind::supercluster)) {
        threads = whole_teams(
            std::min(6 * teams * int{clusters_per_super} / clusters, listed_atoms(supercluster_size, inner_skin) / 96));
    } else if (is(SchemeKind::cell)) {
        threads = team_size;
    } else {
        threads = whole_teams(std::min(teams / clusters, listed_atoms(cluster_size, inner_skin) / 96));
    }
}

}  // namespace brisk::gpu::molecular
