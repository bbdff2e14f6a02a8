#pragma once

#include <span>

#include "engine/backend_pool.h"
#include "engine/minimisation.h"
#include "engine/observer.h"

namespace brisk::minimiser {

/// See Simulation::minimise.
MinimisationReport minimise(BackendPool& backends, const System& system, State& state, const Minimisation& settings,
                            std::span<Observer* const> observers, const MinimisationListener& listener);

}  // namespace brisk::minimiser
