#pragma once

#include <string>

#include "plan/backend.h"

namespace brisk {

/// Says which atom went wrong and when. `start` is the run's first state, where an overlap is the usual cause.
std::string fault_message(const AtomFault& fault, const System& system, const State& start);

}  // namespace brisk
