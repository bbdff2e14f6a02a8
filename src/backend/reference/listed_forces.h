#pragma once

#include <span>
#include <vector>

#include "backend/reference/forces.h"

namespace brisk::reference {

/// Returns the energy of each of the system's listed terms. A term's atoms share its energy and virial equally.
std::vector<SplitEnergy> add_listed_forces(const System& system, const Box& box, std::span<const Vec3d> positions,
                                           Forces& forces);

}  // namespace brisk::reference
