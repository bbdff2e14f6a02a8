#pragma once

// The dump styles dcd and xtc. Their columns are the three coordinates.

#include "frontend/lammps/output/dump.h"

namespace brisk::lammps {

void take_binary_dump(Job& job, Words& words, Dump& dump);

std::string dcd_heading(const DumpFrame& frame);
void write_dcd_rows(const DumpFrame& frame);
void write_xtc_rows(const DumpFrame& frame);

}  // namespace brisk::lammps
