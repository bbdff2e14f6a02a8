#pragma once

#include "plan/lavamd_job.h"

namespace brisk::lavamd {

/// The definition as it stands, which shares no arithmetic with the kernels that it checks.
Outcome run_plain_loop(const Job& job);

}  // namespace brisk::lavamd
