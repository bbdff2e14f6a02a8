#pragma once

// The CPU back end on several ranks. The first runs the front end, and tells the others what to do.

#include <memory>

#include "comm/communicator.h"
#include "plan/backend.h"

namespace brisk {

/// For the first rank. Each rank gets `threads` threads.
std::unique_ptr<Backend> make_rank_backend(Communicator& ranks, int threads, int instruction_set = 0);

/// For the other ranks. It returns once the first has called `dismiss_ranks`.
void serve_first_rank(Communicator& ranks);
void dismiss_ranks(Communicator& ranks);

}  // namespace brisk
