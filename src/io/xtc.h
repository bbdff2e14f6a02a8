#pragma once

#include "io/trajectory_frame.h"

namespace brisk {

/// Rounds positions to multiples of 1 / `precision`. Throws Error if one is too large for that.
void append_xtc_frame(XdrWriter& out, const FrameHeader& header, std::span<const Vec3d> positions, double precision);
TrajectoryFrame read_xtc_frame(XdrReader& in);

}  // namespace brisk
