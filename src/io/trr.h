#pragma once

#include "io/trajectory_frame.h"

namespace brisk {

/// Each span is empty or has `atom_count` entries.
struct TrrContents {
    std::size_t atom_count;
    std::span<const Vec3d> positions, velocities, forces;
};

void append_trr_frame(XdrWriter& out, const FrameHeader& header, const TrrContents& contents, std::size_t real_size);
TrajectoryFrame read_trr_frame(XdrReader& in);

}  // namespace brisk
