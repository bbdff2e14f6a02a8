#pragma once

#include <functional>

namespace brisk {
struct Protocol;
struct State;
struct System;
}  // namespace brisk

namespace brisk::lammps {

/// Is shown each run of a script. The script ends, without taking them, at the first that has steps.
using RunTaker = std::function<void(const System&, const State&, const Protocol&)>;

}  // namespace brisk::lammps
