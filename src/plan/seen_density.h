#pragma once

#include "model/state.h"

namespace brisk {

/// The atoms in a unit of volume within about `cutoff` of the average atom. In a slab or a droplet that is far above
/// the mean density.
double seen_density(const State& state, double cutoff);

}  // namespace brisk
