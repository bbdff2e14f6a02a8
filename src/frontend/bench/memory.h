#pragma once

#include <fmt/core.h>
#include <unistd.h>

#include "base/error.h"

namespace brisk::bench {

/// Refuses a size that would end in the program being killed.
inline void require_memory(double particles, double bytes_each) {
    const double present = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
    if (particles * bytes_each > present) {
        throw Error(fmt::format("{:.0f} particles need about {:.1f} GB of memory, and this machine has {:.1f}",
                                particles, particles * bytes_each / 1e9, present / 1e9));
    }
}

}  // namespace brisk::bench
