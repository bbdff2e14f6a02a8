#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "base/box.h"

namespace brisk {

using PairVisitor = std::function<void(std::size_t i, std::size_t j, const Vec3d& separation)>;

/// Visits each image of each atom j that is closer than `radius` to atom i, other images of i included, with i rising.
/// `separation` is x_i minus that image. It is plain and shares nothing with the fast lists, which it is used to check.
void for_each_pair(const Box& box, std::span<const Vec3d> positions, double radius, const PairVisitor& visit);

}  // namespace brisk
