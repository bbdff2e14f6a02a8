#include "backend/cpu/molecular/list_lives.h"

#include <algorithm>
#include <cmath>

#include "backend/cpu/scheme.h"
#include "plan/list_buffer.h"

namespace brisk::cpu {
namespace {

/// A list of clusters only lacks a pair that is just outside its radius if no other pair of the tile is closer.
constexpr double exposed_share_of_tiles = 0.2;
constexpr double searched_share_of_tolerance = 0.25;

// The costs of a tile, against that of its forces.
constexpr double cost_of_pruning = 0.4;
constexpr double cost_of_search = 3;

constexpr int pruned_lives[] = {2, 3, 4, 5, 6, 8, 10, 12, 16, 20};
constexpr int searched_lives[] = {12, 20, 30, 40, 48, 60, 80, 120};

double cost_of_step(const FixedLives& lives, double cutoff) {
    const auto tiles = [&](double skin) { return cube(1 + reach_of_clusters + skin / cutoff); };
    const double prunings =
        std::ceil(static_cast<double>(lives.search_steps) / static_cast<double>(lives.pruning_steps));
    return tiles(lives.pruning_skin) + tiles(lives.search_skin) * (cost_of_search + prunings * cost_of_pruning) /
                                           static_cast<double>(lives.search_steps);
}

}  // namespace

std::optional<FixedLives> choose_list_lives(const System& system, const State& state, const StepPlan& plan) {
    if (!ListBuffer::applies(system, plan)) {
        return std::nullopt;
    }
    const ListBuffer buffer(system, state, plan);
    const double cutoff = system.force_field.cutoff();
    double shortest_cutoff = cutoff;
    for (const PairLayer& layer : system.force_field.pair_layers) {
        shortest_cutoff = std::min(shortest_cutoff, std::ranges::max(layer.cutoff.values));
    }
    const double exposed_share = Scheme(plan.scheme).has_atom_lists ? 1 : exposed_share_of_tiles;
    std::vector<std::pair<int, double>> pruned;
    for (const int steps : pruned_lives) {
        pruned.emplace_back(steps, buffer.skin(steps, exposed_share, 1 - searched_share_of_tolerance));
    }
    std::optional<FixedLives> best;
    for (const int steps : searched_lives) {
        const double skin = buffer.skin(steps, exposed_share_of_tiles, searched_share_of_tolerance);
        if (skin > SkinTuner::thickest_skin * shortest_cutoff) {
            break;
        }
        for (const auto& [pruning_steps, pruning_skin] : pruned) {
            const FixedLives lives{std::max(skin, pruning_skin), pruning_skin, steps, pruning_steps};
            if (pruning_steps <= steps && (!best || cost_of_step(lives, cutoff) < cost_of_step(*best, cutoff))) {
                best = lives;
            }
        }
    }
    return best;
}

}  // namespace brisk::cpu
