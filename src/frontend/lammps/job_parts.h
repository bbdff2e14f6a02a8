#pragma once

#include "frontend/lammps/compute/compute.h"
#include "frontend/lammps/fix/fix.h"
#include "frontend/lammps/interpreter.h"
#include "frontend/lammps/output/dump.h"
#include "frontend/lammps/output/thermo.h"
#include "frontend/lammps/pair/pair_settings.h"
#include "frontend/lammps/restart/restarts.h"
#include "frontend/lammps/run/runner.h"
#include "frontend/lammps/script/script.h"
#include "frontend/lammps/script/variables.h"
#include "frontend/lammps/state/world.h"

namespace brisk::lammps {

/// A Job, and all that it refers to but the console.
struct JobParts {
    JobParts(const ScriptOptions& options, Console& console, Rehearsal* rehearsal = nullptr);
    JobParts(const JobParts&) = delete;
    JobParts& operator=(const JobParts&) = delete;

    Script script;
    Variables variables;
    World world;
    PairSettings pair;
    Fixes fixes;
    Computes computes;
    Thermo thermo;
    Dumps dumps;
    Runner runner;
    Restarts restarts;
    Job job;
};

}  // namespace brisk::lammps
