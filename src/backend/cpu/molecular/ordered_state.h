#pragma once

#include <vector>

#include "backend/cpu/team.h"
#include "model/frame.h"
#include "model/system.h"

// A state that stays in the System's order, where the atoms of a molecule are side by side. Positions are only wrapped
// for a frame, so molecules that came whole stay whole. Positions and velocities have a spare entry at the end, for
// loads of four numbers.

namespace brisk::cpu {

/// Throws AtomFault unless all positions are finite. The result has no spare entries yet.
State with_sites_placed(const System& system, const State& state);

void add_spare_entries(State& state);

/// Takes over `next`, but keeps the images. Returns the longest squared move.
double jump_to(State& state, State next);

/// Fills in the box, and the positions, velocities and forces that are wanted.
void copy_atoms(Team& team, const State& state, const std::vector<Vec3d>& forces, Fields wanted, Frame& frame);

}  // namespace brisk::cpu
