#pragma once

#include "plan/lavamd_job.h"

namespace brisk::lavamd {

/// `instruction_set` counts in cpu_instruction_sets().
Outcome run_on_cpu(const Job& job, int threads, int instruction_set);

}  // namespace brisk::lavamd
