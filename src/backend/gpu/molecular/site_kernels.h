#pragma once

#include "backend/gpu/molecular/module.h"
#include "model/system.h"

namespace brisk::gpu::molecular {

/// Places virtual sites, and hands their forces on.
class SiteKernels {
public:
    SiteKernels(Commons& commons, const System& system);

    void append_placing(Launches& launches) const;
    void append_spreading(Launches& launches, bool with_totals) const;

private:
    Launch launch(const char* kernel, std::size_t level) const;

    Module module_;
    std::vector<unsigned> level_starts_{0};  ///< In tiles.
};

}  // namespace brisk::gpu::molecular
