#pragma once

#include "backend/cpu/force_site.h"
#include "model/frame.h"

namespace brisk::cpu {

/// Puts what is wanted into the System's order. The step is left to the caller.
template <class Real>
Frame take_snapshot(Team& team, const ForceSite<Real>& site, Fields wanted);

}  // namespace brisk::cpu
