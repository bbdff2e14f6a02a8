#include "mpi/launch.h"

namespace brisk {

std::unique_ptr<Communicator> join_launched_ranks() { return nullptr; }

}  // namespace brisk
