#pragma once

#include "backend/gpu/molecular/pair_lists.h"

namespace brisk::gpu::molecular {

/// The pair layers, over the inner list. Its launch also counts the step, so each step has one.
class PairForces {
public:
    PairForces(Commons& commons, const System& system, const ListPlan& plan, const PairLists& lists);

    void append(Launches& launches, bool with_totals) const;

private:
    const Commons& commons_;
    Module forces_only_;
    Module with_totals_;
};

}  // namespace brisk::gpu::molecular
