#pragma once

#include "backend/gpu/molecular/module.h"
#include "model/system.h"

namespace brisk::gpu::molecular {

/// The forces of all listed terms, in one launch.
class ListedForces {
public:
    ListedForces(Commons& commons, const System& system);

    /// Terms that only strain constraints can be left out of a step that reports nothing.
    void append(Launches& launches, bool with_rigid, bool with_totals) const;

private:
    Module module_;
    unsigned flexible_tiles_ = 0;
    unsigned all_tiles_ = 0;
};

}  // namespace brisk::gpu::molecular
