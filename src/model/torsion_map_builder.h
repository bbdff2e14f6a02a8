#pragma once

#include <span>
#include <vector>

#include "physics/bonded/torsion_map.h"

namespace brisk {

/// Appends the patches of a map. `energies` has `size` rows, for phi from -pi up, of `size` values, for psi likewise.
TorsionMap::Parameters<double> append_torsion_map(std::vector<Cubic<double>>& pieces, std::span<const double> energies,
                                                  std::size_t size);

}  // namespace brisk
