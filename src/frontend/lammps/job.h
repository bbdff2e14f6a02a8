#pragma once

#include "frontend/lammps/partition.h"

namespace brisk::lammps {

class Console;
class PairSettings;
class Runner;
class Script;
class Variables;
struct Computes;
struct Dumps;
struct Fixes;
struct Restarts;
struct Thermo;
struct World;

/// All that commands act on. A file includes only the parts that it uses.
struct Job {
    Console& console;
    Script& script;
    Variables& variables;
    World& world;
    PairSettings& pair;
    Fixes& fixes;
    Computes& computes;
    Thermo& thermo;
    Dumps& dumps;
    Runner& runner;
    Restarts& restarts;
    Partition partition;
};

}  // namespace brisk::lammps
