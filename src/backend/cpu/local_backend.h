#pragma once

#include <memory>

#include "backend/cpu/instruction_sets.h"
#include "backend/cpu/scheme.h"
#include "backend/cpu/stepper.h"

namespace brisk::cpu {

/// The CPU back end of one process.
class LocalBackend final : public Backend {
public:
    LocalBackend(int threads, int instruction_set);

    std::string description() const override;

    void load(const System& system, const State& state, const StepPlan& plan, Precision precision) override {
        load(system, state, plan, precision, nullptr);
    }
    /// With a rank, the system is that rank's own atoms.
    void load(const System& system, const State& state, const StepPlan& plan, Precision precision, const Rank* rank);
    void unload() { stepper_.reset(); }
    Stepper& stepper() { return *stepper_; }

    bool try_reload(const State& state) override;
    void evaluate(Fields wanted) override { stepper_->evaluate(wanted); }
    void advance(std::int64_t steps, Fields wanted) override { stepper_->advance(steps, wanted); }
    Frame snapshot(Fields wanted) override { return stepper_->snapshot(wanted); }
    std::vector<ListedPair> listed_pairs() override { return stepper_->listed_pairs(); }
    PairWork pair_work() override { return stepper_->pair_work(); }
    BackendStatistics statistics() const override;

private:
    Scheme scheme_;
    int threads_;
    int used_threads_ = threads_;
    const InstructionSet& instruction_set_;
    std::unique_ptr<Stepper> stepper_;
    std::int64_t earlier_builds_ = 0;
};

}  // namespace brisk::cpu
