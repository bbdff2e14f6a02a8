#pragma once

#include "engine/options.h"
#include "plan/lavamd_job.h"

namespace brisk::lavamd {

/// Of the options, only back end, device and threads count.
Outcome run(const Job& job, const EngineOptions& options);

}  // namespace brisk::lavamd
