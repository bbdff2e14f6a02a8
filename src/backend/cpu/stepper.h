#pragma once

#include <memory>

#include "backend/cpu/kernels.h"
#include "plan/backend.h"

namespace brisk::cpu {

/// A Backend from one `load` to the next, in one precision.
class Stepper {
public:
    virtual ~Stepper() = default;

    virtual bool try_reload(const State& /*state*/) { return false; }
    virtual void evaluate(Fields wanted) = 0;
    virtual void advance(std::int64_t steps, Fields wanted) = 0;
    virtual Frame snapshot(Fields wanted) = 0;
    virtual std::vector<ListedPair> listed_pairs() const = 0;
    virtual PairWork pair_work() const = 0;
    virtual BackendStatistics statistics() const = 0;
};

template <class Real>
std::unique_ptr<Stepper> make_stepper(const Kernels<Real>& kernels, int domain_count, const System& system,
                                      const State& state, const StepPlan& plan);

}  // namespace brisk::cpu
