#pragma once

#include "frontend/gromacs/input/choices.h"
#include "frontend/gromacs/input/run_input.h"

namespace brisk::gromacs {

/// The point that has the coordinates `scaled` in edges of the box along periodic axes, and in nm along the others.
Anchor scaled_anchor(const Vec3d& scaled, Pbc pbc);

/// Gives the blocks that have position restraints their anchors. Throws Error if `reference` cannot serve.
void place_anchors(RunInput& input, const Configuration& reference, ReferenceScaling scaling);

}  // namespace brisk::gromacs
