#pragma once

#include <memory>

#include "comm/communicator.h"

namespace brisk {

/// The ranks that mpirun or srun has started. None if this process is alone, or the build has no MPI.
std::unique_ptr<Communicator> join_launched_ranks();

}  // namespace brisk
