#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/box.h"
#include "io/xdr.h"

namespace brisk {

/// When a frame was taken, and in which box. Trajectory files keep the low 32 bits of the step.
struct FrameHeader {
    std::int64_t step = 0;
    double time = 0;
    Box box;
};

/// What the file does not have is empty.
struct TrajectoryFrame : FrameHeader {
    std::vector<Vec3d> positions, velocities, forces;
};

// `real_size` is 4 or 8 bytes.
void append_vectors(XdrWriter& out, std::span<const Vec3d> vectors, std::size_t real_size);
std::vector<Vec3d> read_vectors(XdrReader& in, std::int64_t count, std::size_t real_size);
void append_box(XdrWriter& out, const Box& box, std::size_t real_size);
Box read_box(XdrReader& in, std::size_t real_size);

}  // namespace brisk
