#pragma once

#include <functional>

#include "frontend/gromacs/options.h"
#include "frontend/lammps/interpreter.h"
#include "model/protocol.h"
#include "model/state.h"

namespace brisk::bench {

/// A run that is ready to start.
struct Workload {
    System system;
    State state;
    Protocol protocol;
};

/// Meshes are chosen to suit the hardware, so a workload is made for a back end.
using WorkloadMaker = std::function<Workload(const EngineOptions&)>;

/// The script's first run that has steps, or else its last. None of its output is written.
WorkloadMaker script_workload(lammps::ScriptOptions script);

/// Of a minimisation only the forces are left.
WorkloadMaker gromacs_workload(const gromacs::MdrunOptions& mdrun);

/// The pairs inside the longest cut-off, each counted once. Special pairs are left out.
double pairs_in_range(const System& system, const State& state, int threads);

}  // namespace brisk::bench
