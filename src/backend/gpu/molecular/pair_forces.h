#pragma once

#include <map>

#include "backend/gpu/molecular/pair_lists.h"
#include "plan/backend.h"

namespace brisk::gpu::molecular {

/// The pair layers, in the loop of the plan's scheme. Its launch also counts the step, so each step has one.
class PairForces {
public:
    PairForces(Commons& commons, const System& system, const ListPlan& plan, const PairLists& lists);

    /// Starts to compile a kernel that would otherwise wait until it is used.
    void prepare(PairOutput output) const { module_for(output); }
    void append(Launches& launches, PairOutput output, bool prunes) const;

    /// These two run the loop once more, on the state that was last kept.
    double evaluated_pairs() const;
    std::vector<ListedPair> pairs_in_range() const;

private:
    /// Compiled when first needed.
    const Module& module_for(PairOutput output) const;
    Launch loop(PairOutput output, const char* kernel, unsigned argument) const;
    Census take_census(unsigned room) const;

    Commons& commons_;
    const System& system_;
    const ListPlan& plan_;
    const PairLists& lists_;
    DeviceBuffer special_pairs_;
    unsigned special_count_ = 0;
    mutable DeviceBuffer census_, exported_pairs_;
    mutable std::map<PairOutput, Module> modules_;
};

}  // namespace brisk::gpu::molecular
