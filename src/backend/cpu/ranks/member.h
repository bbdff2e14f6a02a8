#pragma once

#include <memory>
#include <optional>

#include "backend/cpu/local_backend.h"
#include "backend/cpu/rank.h"

namespace brisk::cpu {

/// One rank's part of a Backend. All ranks make the same calls; only the first has the whole system, and gets results.
class Member {
public:
    /// What the first rank has worked out from the whole system.
    struct Terms {
        int threads = 1, instruction_set = 0;
        Precision precision = Precision::mixed;
        std::optional<FixedLives> lives;
        double volume = 0;  ///< That the lives are for.
    };
    struct Whole {
        const System& system;
        const State& state;
        const StepPlan& plan;
    };

    Member(Communicator& ranks, const Terms& terms, const Whole* whole);

    bool try_reload(const State* whole);
    void evaluate(Fields wanted);
    void advance(std::int64_t steps, Fields wanted);
    Frame snapshot(Fields wanted);
    std::vector<ListedPair> listed_pairs();
    PairWork pair_work();

    // These are no calls to the others.
    std::string description() const { return local_.description(); }
    BackendStatistics statistics() const;
    std::int32_t number_of(std::size_t seen_atom) const { return subdomain_->job().seen_numbers[seen_atom]; }

private:
    void start_stepper();
    /// If the ghosts no longer have every pair.
    void redistribute_if_due();

    Communicator& ranks_;
    Terms terms_;
    std::optional<domain::Subdomain> subdomain_;
    std::optional<Rank> rank_;
    LocalBackend local_;
    std::size_t atom_count_ = 0, body_count_ = 0;  ///< Of the whole system, on the first rank.
    std::vector<double> first_body_columns_;       ///< Likewise; a body with no atoms keeps them.
    BackendStatistics earlier_;                    ///< Of the steppers before this one.
    double redistribution_seconds_ = 0;
    Communicator::Traffic traffic_at_start_;
};

}  // namespace brisk::cpu
