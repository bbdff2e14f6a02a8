#pragma once

#include <memory>
#include <string>
#include <vector>

#include "plan/backend.h"

namespace brisk {

/// The instruction sets that both this build and this processor have, best first.
std::vector<std::string> cpu_instruction_sets();

/// The number of threads that OpenMP would use.
int default_thread_count();

/// `instruction_set` counts in cpu_instruction_sets().
std::unique_ptr<Backend> make_cpu_backend(int threads, int instruction_set = 0);

}  // namespace brisk
