#pragma once

#include <cstdint>

#include "plan/skin_tuner.h"

namespace brisk::cpu {

/// Says when lists must be made anew. A search with a thick skin is rare; what it finds is pruned to a thin skin every
/// few steps. A pair in range is in both lists as long as neither skin is used up.
class ListSchedule {
public:
    enum class Due { nothing, pruning, search };

    ListSchedule() = default;
    ListSchedule(double cutoff, double cluster_width, const State& state, const StepPlan& plan);

    double search_skin() const { return search_.skin; }
    double pruning_skin() const { return pruning_.skin; }
    std::int64_t searches() const { return searches_; }

    /// Ends the searched list's life at this approach, if its skin would last longer.
    void limit_search(double approach);

    /// Takes how much any two atoms may have approached since each list was made. The caller must do what is due.
    Due after_step(double since_search, double since_pruning);

private:
    struct Level {
        SkinTuner tuner;
        double skin = 0;
        std::int64_t age = 0;

        void renew(bool is_used_up);
    };

    Level search_, pruning_;
    double search_limit_ = 0;
    std::int64_t searches_ = 0;
};

}  // namespace brisk::cpu
