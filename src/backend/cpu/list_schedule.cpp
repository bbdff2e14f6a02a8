#include "backend/cpu/list_schedule.h"

#include <algorithm>

namespace brisk::cpu {
namespace {

/// How much further than its atoms a pair of clusters reaches, in cluster widths.
constexpr double reach_of_clusters = 0.65;
constexpr double pruning_over_forces = 0.7;
/// Against a step's share of the pruning, which is all that a thick skin adds to a step.
constexpr double search_over_pruning = 20;

}  // namespace

ListSchedule::ListSchedule(double cutoff, double cluster_width, const State& state, const StepPlan& plan) {
    const auto level = [&](double build_over_step) {
        const SkinTuner tuner(cutoff, {build_over_step, reach_of_clusters * cluster_width}, state, plan);
        return Level{tuner, tuner.skin()};
    };
    search_ = level(search_over_pruning);
    pruning_ = level(pruning_over_forces);
    search_limit_ = search_.skin;
}

void ListSchedule::limit_search(double approach) { search_limit_ = std::min(search_limit_, approach); }

ListSchedule::Due ListSchedule::after_step(double since_search, double since_pruning) {
    ++search_.age;
    ++pruning_.age;
    const bool must_prune = since_pruning >= pruning_.skin;
    if (since_search >= search_limit_) {
        search_.renew(since_search >= search_.skin);
        pruning_.renew(must_prune);
        search_limit_ = search_.skin;
        ++searches_;
        return Due::search;
    }
    if (must_prune) {
        pruning_.renew(true);
        return Due::pruning;
    }
    return Due::nothing;
}

void ListSchedule::Level::renew(bool is_used_up) {
    if (is_used_up) {
        tuner.observe(age, 1);
    }
    skin = tuner.skin();
    age = 0;
}

}  // namespace brisk::cpu
