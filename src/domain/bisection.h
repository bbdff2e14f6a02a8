#pragma once

#include <span>
#include <vector>

#include "base/box.h"
#include "comm/communicator.h"

namespace brisk::domain {

/// Cuts the box in two, and the halves again, until each rank has a brick with as many points as any other. Each rank
/// brings some points, which are inside the box, and learns the rank that each goes to.
std::vector<int> bisect(Communicator& ranks, const Box& box, std::span<const Vec3d> points);

}  // namespace brisk::domain
