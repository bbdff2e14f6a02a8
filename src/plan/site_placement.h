#pragma once

#include <span>

#include "base/box.h"
#include "base/tensor.h"
#include "model/virtual_sites.h"

namespace brisk {

/// Puts each site where its parents want it, next to the first of them. If `images` is given, a site takes that
/// parent's.
void place_sites(std::span<const SiteLevel> levels, const Box& box, std::span<Vec3d> positions,
                 std::span<Vec3i> images = {});

/// Hands the forces on sites to their parents and leaves zeros. Returns what that adds to the virial; if `atom_virials`
/// is given, each site's part is also added to its entry.
Tensor spread_site_forces(std::span<const SiteLevel> levels, const Box& box, std::span<const Vec3d> positions,
                          std::span<Vec3d> forces, std::span<Tensor> atom_virials = {});

}  // namespace brisk
