#include "backend/gpu/molecular/search_schedule.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace brisk::gpu::molecular {
namespace {

constexpr std::int64_t longest_interval = 400;
/// Tolerant lists halt only to grow.
constexpr std::int64_t most_tolerant_steps_per_look = 2000;
/// A look idles the device for about as long as 1% of this work takes.
constexpr double atom_steps_per_look = 1e7;
constexpr double most_exact_steps_per_look = 160;
/// Of the pace over the fastest that was seen.
constexpr double margin = 1.04;
/// Searches after which a slower pace is half believed.
constexpr double searches_remembered = 24;
/// Lives are reported to the tuner as the steps of so many lists.
constexpr std::int64_t reported_lists = 64;

}  // namespace

SearchSchedule::SearchSchedule(const ListPlan& lists, const State& state, const StepPlan& plan)
    : is_exact_(lists.is_exact),
      skin_(lists.outer_skin),
      search_interval_(lists.search_interval),
      prune_interval_(lists.prune_interval),
      most_steps_per_look_(most_tolerant_steps_per_look) {
    if (is_exact_) {
        tuner_ = SkinTuner(lists.cutoff, lists.costs(), state, plan);
        most_steps_per_look_ = static_cast<std::int64_t>(
            std::min(atom_steps_per_look / static_cast<double>(state.positions.size() + 1), most_exact_steps_per_look));
        follow(skin_ / tuner_.expected_life(), 1);
    }
}

/// Looks come just before a search, so that the same graphs serve again.
std::int64_t SearchSchedule::steps_until_look() const {
    const std::int64_t searches = steps_per_look_ / search_interval_;
    return searches > 0 || is_exact_ ? std::max<std::int64_t>(searches, 1) * search_interval_ - age_ : steps_per_look_;
}

bool SearchSchedule::observe(const Control& control) {
    steps_per_look_ = control.halted != 0 ? search_interval_
                                          : std::min(2 * std::max(steps_per_look_, search_interval_),
                                                     std::max(most_steps_per_look_, 2 * search_interval_));
    const bool is_stale = (control.requests & halt_stale) != 0;
    const unsigned searches = control.searches - std::min(searches_seen_, control.searches);
    if (!is_exact_ || (!is_stale && (searches == 0 || (searches == 1 && age_ != 0) || control.halted != 0))) {
        return false;
    }
    searches_seen_ = control.searches;
    // The device leaves moves of under half of the allowed one unreported.
    const double used = std::max(2.0 * std::sqrt(std::bit_cast<float>(control.farthest_move)), skin_ / 2);
    const std::int64_t moves = control.step + 1 - control.searched_step;
    if (is_stale && moves < search_interval_) {
        follow(margin * std::max(used, skin_) / static_cast<double>(std::max<std::int64_t>(moves, 1)), 1);
    } else {
        const double pace = margin * used / static_cast<double>(search_interval_);
        follow(pace, pace < 0.8 * pace_ ? 1 : searches / (searches + searches_remembered));
    }
    return true;
}

/// A faster pace is believed at once.
void SearchSchedule::follow(double pace, double weight) {
    pace_ = std::max(pace, pace_ + weight * (pace - pace_));
    const auto life = [&] { return std::min<double>(skin_ / pace_, longest_interval); };
    const double old_skin = skin_;
    tuner_.observe(std::llround(std::max(reported_lists * life(), 1.0)), reported_lists);
    skin_ = tuner_.skin();
    // The move after a list's last step does not count.
    search_interval_ = prune_interval_ = std::min(1 + static_cast<std::int64_t>(life()), longest_interval);
    if (skin_ != old_skin || age_ >= search_interval_) {
        restart();
    }
}

}  // namespace brisk::gpu::molecular
