#pragma once

#include <variant>

#include "physics/modifier/potential_shift.h"
#include "physics/pair/lennard_jones.h"

namespace brisk {

/// Every two-body form. Each back end makes its kernels from this list.
using PairForm = std::variant<LennardJones>;

/// Every way to bring a form to zero at its cut-off.
using PairModifier = std::variant<PotentialShift>;

}  // namespace brisk
