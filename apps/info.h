#pragma once

#include <string>
#include <utility>
#include <vector>

#include "engine/options.h"

namespace brisk {

/// The values of --backend, other than "auto", from the usually fastest down.
const std::vector<std::pair<std::string, BackendKind>>& named_backends();

/// What each back end finds on this machine.
std::string describe_hardware();

}  // namespace brisk
