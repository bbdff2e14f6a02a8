#pragma once

#include <cstdint>

#include "model/state.h"
#include "plan/step_plan.h"

namespace brisk {

/// What a back end pays for its lists. Both costs grow with the cube of (cutoff + skin + padding).
struct ListCosts {
    double build_over_step;  ///< One list build over one force computation.
    double padding = 0;      ///< Extra reach of a list of clusters, as a length.
};

/// Chooses the list buffer that makes a step cheapest. It counts steps and never reads a clock, so a run repeats.
/// The skin only affects speed: a back end rebuilds its list as soon as a pair could be missing.
class SkinTuner {
public:
    /// As a fraction of the cut-off.
    static constexpr double thickest_skin = 0.5;

    SkinTuner() = default;
    SkinTuner(double cutoff, ListCosts costs, const State& state, const StepPlan& plan);

    double skin() const { return skin_; }
    /// Steps that a list with the present skin should last.
    double expected_life() const;

    void set_costs(ListCosts costs) { costs_ = costs; }

    /// Reports that the last `builds` lists served `steps` steps. The skin may change; use it from the next build on.
    void observe(std::int64_t steps, std::int64_t builds);

private:
    double cost(double skin) const;
    double cheapest_skin() const;

    double cutoff_ = 0;
    ListCosts costs_{};
    double skin_ = 0;
    double skin_per_step_ = 0;  ///< How fast the two fastest atoms use the skin up.
    std::int64_t steps_ = 0;
    std::int64_t builds_ = 0;
};

}  // namespace brisk
