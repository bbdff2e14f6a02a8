#pragma once

#include <cstddef>
#include <functional>

#include "engine/options.h"

namespace brisk {

/// Runs independent jobs side by side, each on a thread of its own, so that together they fill a GPU. `job` gets a
/// replica's index and its share of the hardware, gives an exit status, and must not throw. Several ranks deal the
/// replicas out among them. Returns the highest status.
int run_replicas(std::size_t count, EngineOptions options,
                 const std::function<int(std::size_t, const EngineOptions&)>& job);

}  // namespace brisk
