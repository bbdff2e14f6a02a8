#pragma once

#include "frontend/bench/mdbench/settings.h"

namespace brisk::bench {

void run_mdbench(const MdBenchSettings& settings);

}  // namespace brisk::bench
