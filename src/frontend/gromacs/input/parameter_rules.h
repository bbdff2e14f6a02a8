#pragma once

#include "base/box.h"
#include "frontend/gromacs/input/parameters.h"
#include "frontend/gromacs/input/problems.h"

namespace brisk::gromacs {

/// The reference temperature, if all groups have the same and none is annealed; otherwise -1.
double common_temperature(const Parameters& parameters);

/// Fills in the intervals that were left open, and makes the others fit together.
void derive_intervals(Parameters& parameters, const KeyPlaces& places, Problems& problems);

/// Says which edges are periodic. Throws Error, naming `file`, if one of those has no length.
void apply_boundaries(Box& box, Pbc pbc, std::string_view file);

/// Fills in the mesh sizes that were left at zero, if there is a mesh or an Ewald sum.
void derive_fourier_grid(Parameters& parameters, const Box& box, const KeyPlaces& places, Problems& problems);

/// Reports values that are out of range or contradict each other.
void check_parameters(const Parameters& parameters, const KeyPlaces& places, Problems& problems);

}  // namespace brisk::gromacs
