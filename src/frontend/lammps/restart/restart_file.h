#pragma once

#include <string>
#include <vector>

#include "frontend/lammps/job.h"
#include "io/checkpoint.h"

namespace brisk::lammps {

/// Also wraps the atoms.
void write_restart_file(Job& job, const std::string& path);
/// Needs a world without a box.
void read_restart_file(Job& job, const std::string& path);

// The parts of a file.

/// The commands that come before the box.
void save_settings(const Job& job, Checkpoint& file);
void restore_settings(Job& job, const Checkpoint& file);
/// Type labels, styles and coefficients, also as commands.
void save_force_field(const Job& job, Checkpoint& file);
void restore_force_field(Job& job, const Checkpoint& file);
/// Of fixes and computes.
void save_states(const Job& job, Checkpoint& file);
void restore_states(Job& job, const Checkpoint& file);

}  // namespace brisk::lammps
