#pragma once

#include <memory>
#include <optional>

#include "backend/cpu/kernels.h"
#include "plan/backend.h"

namespace brisk::cpu {

struct Rank;

/// A Backend from one `load` to the next, in one precision.
class Stepper {
public:
    virtual ~Stepper() = default;

    virtual bool try_reload(const State& /*state*/) { return false; }
    virtual void evaluate(Fields wanted) = 0;
    virtual void advance(std::int64_t steps, Fields wanted) = 0;
    /// A step of a molecular plan in two halves: up to the new positions, and from the forces there. A new stepper with
    /// the state between them can take the second. Something is `wanted` of a batch's last step only.
    virtual void open_step(bool /*is_last*/) {}
    virtual void close_step(const std::optional<Fields>& /*wanted*/) {}
    virtual Frame snapshot(Fields wanted) = 0;
    virtual std::vector<ListedPair> listed_pairs() const = 0;
    virtual PairWork pair_work() const = 0;
    virtual BackendStatistics statistics() const = 0;
};

template <class Real>
std::unique_ptr<Stepper> make_stepper(const Kernels<Real>& kernels, int domain_count, const System& system,
                                      const State& state, const StepPlan& plan);

}  // namespace brisk::cpu
