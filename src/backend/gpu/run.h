#pragma once

#include "plan/backend.h"

namespace brisk::gpu {

/// One system on a device. The calls are those of Backend.
class Run {
public:
    virtual ~Run() = default;

    /// In a few words, for the log.
    virtual std::string method() const = 0;
    virtual bool try_reload(const State& /*state*/) { return false; }
    virtual void evaluate(Fields wanted) = 0;
    virtual void advance(std::int64_t steps, Fields wanted) = 0;
    virtual Frame snapshot(Fields wanted) = 0;
    virtual std::vector<ListedPair> listed_pairs() = 0;
    virtual PairWork pair_work() = 0;
    virtual BackendStatistics statistics() const = 0;
};

}  // namespace brisk::gpu
