#pragma once

#include "backend/gpu/molecular/commons.h"
#include "plan/constraint_plan.h"
#include "plan/coupling.h"

namespace brisk::gpu::molecular {

/// Numbers the atoms for the device: the clusters of constraints form by form, free atoms, networks, virtual sites.
/// Fills in that part of the layout.
void order_atoms(Commons& commons, const System& system, const ConstraintPlan& constraints);

/// Uploads what is fixed about each atom, and makes room for what is not.
void upload_atoms(Commons& commons, const System& system, const Protocol& protocol, const CouplingPlan& coupling,
                  const std::vector<bool>& inert_types);

}  // namespace brisk::gpu::molecular
