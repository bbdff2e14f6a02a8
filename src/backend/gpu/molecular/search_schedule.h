#pragma once

#include <cstdint>

#include "backend/gpu/molecular/list_plan.h"

namespace brisk::gpu::molecular {

/// When a run's lists are made anew. The host has to know that ahead. For lists that miss no pair it follows how fast
/// the fastest atoms use up the skin, and searches a little earlier than that; a late guess only costs a halt.
class SearchSchedule {
public:
    SearchSchedule(const ListPlan& lists, const State& state, const StepPlan& plan);

    /// Steps since the last search, at the next step to be queued. Zero if that one searches.
    std::int64_t age() const { return age_; }
    bool prunes() const { return age_ % prune_interval_ == 0; }
    void count_step() { age_ = (age_ + 1) % search_interval_; }
    /// Makes the next step search.
    void restart() { age_ = 0; }
    /// The same, after the device's counters were reset.
    void start_over() { age_ = searches_seen_ = 0; }

    /// How many steps to queue before the host looks in. Those behind a halt are wasted.
    std::int64_t steps_until_look() const;
    /// Learns from the device's progress. Returns whether it has taken note of `farthest_move`, which must then be
    /// reset.
    bool observe(const Control& control);

    /// What the next search should use.
    double skin() const { return skin_; }

private:
    void follow(double pace, double weight);

    bool is_exact_;
    SkinTuner tuner_;
    double skin_;
    std::int64_t search_interval_, prune_interval_;
    std::int64_t most_steps_per_look_;
    std::int64_t steps_per_look_ = 1;
    std::int64_t age_ = 0;
    double pace_ = 0;  ///< The most skin that a step is expected to use up.
    unsigned searches_seen_ = 0;
};

}  // namespace brisk::gpu::molecular
