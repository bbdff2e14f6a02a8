#pragma once

#include <functional>

#include "frontend/lammps/formula/snapshot.h"
#include "frontend/lammps/job.h"

namespace brisk::lammps {

/// As reset_timestep does.
void set_step(Job& job, std::int64_t step);

/// Writes the outputs of one run, for states that are not reached by steps. `load_frame` puts the next into the world,
/// and returns whether more follow.
void run_over_frames(Job& job, const RunWindow& window, bool summarizes, const std::function<bool()>& load_frame);

}  // namespace brisk::lammps
