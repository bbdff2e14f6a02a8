#pragma once

#include <variant>

#include "physics/site/fixed_angle_site.h"
#include "physics/site/fixed_distance_site.h"
#include "physics/site/normal_site.h"
#include "physics/site/out_of_plane_site.h"

namespace brisk {

/// Every way to construct a virtual site, other than as a weighted mean.
using SiteForm = std::variant<FixedDistanceSite<2>, FixedDistanceSite<3>, FixedDistanceSite<4>, FixedAngleSite,
                              OutOfPlaneSite, NormalSite>;

}  // namespace brisk
