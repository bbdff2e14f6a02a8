#pragma once

#include <cstdint>
#include <vector>

#include "plan/backend.h"

namespace brisk {

/// Checks that `listed` holds each pair inside its cut-off exactly once and no other, by an independent search in
/// `state`. Returns how many pairs there are; throws Error with the first that is missing, repeated or false.
std::int64_t audit_pairs(const System& system, const State& state, const std::vector<ListedPair>& listed);

}  // namespace brisk
