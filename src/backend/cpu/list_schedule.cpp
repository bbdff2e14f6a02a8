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
    search_limit_ = longest_approach_ = cutoff;
}

ListSchedule::ListSchedule(double cutoff, const FixedLives& lives)
    : search_{.skin = lives.search_skin, .fixed_life = lives.search_steps},
      pruning_{.skin = lives.pruning_skin, .fixed_life = lives.pruning_steps},
      // Any further, and coordinates could come round.
      longest_approach_(2 * cutoff - lives.search_skin),
      search_limit_(longest_approach_) {}

void ListSchedule::limit_search(double approach) { search_limit_ = std::min(search_limit_, approach); }

bool ListSchedule::will_search(double since_search, bool is_jump) const {
    return search_.is_used_up(since_search, is_jump) || since_search >= search_limit_;
}

ListSchedule::Due ListSchedule::after_step(double since_search, double since_pruning, bool is_jump) {
    ++search_.age;
    ++pruning_.age;
    const bool must_prune = pruning_.is_used_up(since_pruning, is_jump);
    if (const bool must_search = search_.is_used_up(since_search, is_jump);
        must_search || since_search >= search_limit_) {
        search_.renew(must_search);
        pruning_.renew(must_prune);
        search_limit_ = longest_approach_;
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
    if (is_used_up && fixed_life == 0) {
        tuner.observe(age, 1);
        skin = tuner.skin();
    }
    age = 0;
}

}  // namespace brisk::cpu
