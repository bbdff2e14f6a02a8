#pragma once

#include <functional>

#include "comm/communicator.h"

namespace brisk {

/// Runs `job` on the first rank and gives its exit status. The others meanwhile work for any Simulation that has them
/// in its options, and give zero.
int run_on_first_rank(Communicator& ranks, const std::function<int()>& job);

/// The cores that this rank has to itself, or what OMP_NUM_THREADS says.
int threads_of_rank(const Communicator& ranks);

}  // namespace brisk
