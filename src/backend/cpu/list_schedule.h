#pragma once

#include <cstdint>

#include "plan/skin_tuner.h"

namespace brisk::cpu {

/// Lists that live a set number of steps, and may miss a few pairs that way.
struct FixedLives {
    double search_skin, pruning_skin;
    std::int64_t search_steps, pruning_steps;
};

/// Says when lists must be made anew. A search with a thick skin is rare; what it finds is pruned to a thin skin every
/// few steps. A pair in range is in both lists as long as neither skin is used up.
class ListSchedule {
public:
    enum class Due { nothing, pruning, search };

    ListSchedule() = default;
    ListSchedule(double cutoff, double cluster_width, const State& state, const StepPlan& plan);
    ListSchedule(double cutoff, const FixedLives& lives);

    double search_skin() const { return search_.skin; }
    double pruning_skin() const { return pruning_.skin; }
    std::int64_t searches() const { return searches_; }

    /// Ends the searched list's life at this approach, if it would last longer.
    void limit_search(double approach);

    /// Whether this approach would make `after_step` ask for a search.
    bool will_search(double since_search, bool is_jump) const;

    /// Takes how much any two atoms may have approached since each list was made. The caller must do what is due.
    /// After a jump, which is any move but a time step, even lists of fixed lives miss no pair.
    Due after_step(double since_search, double since_pruning, bool is_jump);

private:
    struct Level {
        SkinTuner tuner;
        double skin = 0;
        std::int64_t age = 0;
        std::int64_t fixed_life = 0;  ///< Zero if it lasts as long as its skin.

        bool is_used_up(double approach, bool is_jump) const {
            return fixed_life > 0 && !is_jump ? age >= fixed_life : approach >= skin;
        }
        void renew(bool is_used_up);
    };

    Level search_, pruning_;
    double longest_approach_ = 0, search_limit_ = 0;
    std::int64_t searches_ = 0;
};

}  // namespace brisk::cpu
