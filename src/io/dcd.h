#pragma once

// The CHARMM flavour of DCD, with a unit cell in each frame, in this machine's byte order.

#include <cstdint>
#include <span>
#include <string>

#include "base/box.h"

namespace brisk {

/// For a file of one frame. Steps keep their low 32 bits.
std::string dcd_header(std::int64_t first_step, std::int64_t steps_between, double time_step, std::size_t atom_count);
std::string dcd_frame(const Box& box, std::span<const Vec3d> positions);

/// Throws Error unless the file is a DCD of whole frames with that many atoms.
void require_dcd_of(const std::string& path, std::size_t atom_count);
/// Brings the header up to date with the frames that the file holds. Throws Error if it cannot.
void count_dcd_frames(const std::string& path, std::size_t atom_count, std::int64_t last_step);

}  // namespace brisk
