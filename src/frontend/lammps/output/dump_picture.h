#pragma once

// The dump style image, for PPM files: shaded spheres in parallel projection, coloured by type.

#include "frontend/lammps/output/dump.h"

namespace brisk::lammps {

/// Follows size, view and zoom, and passes over the other keywords.
void take_picture(Job& job, Words& words, Dump& dump);
void take_diameters(Job& job, Words& words, Dump& dump);

std::string picture_heading(const DumpFrame& frame);
void write_picture(const DumpFrame& frame);

}  // namespace brisk::lammps
