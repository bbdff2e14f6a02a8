#pragma once

#include <cstdint>

#include "model/protocol.h"
#include "model/state.h"
#include "model/system.h"

namespace brisk {

/// Draws Maxwell velocities, stops their drift, and scales them to hold exactly this thermal energy in each of the
/// remaining degrees of freedom. Constraints and frozen axes are left to `constrain_start`.
void draw_velocities(const System& system, double thermal_energy, std::uint64_t seed, State& state);

/// Makes a state that no run has left fit to start from: positions meet the constraints, and velocities keep them and
/// are zero along frozen axes. Virtual sites are not placed. Throws Error if a constraint cannot be met.
void constrain_start(const System& system, const Protocol& protocol, State& state);

/// Does the protocol's momentum removal once.
void stop_drift(const System& system, const Protocol& protocol, State& state);

}  // namespace brisk
