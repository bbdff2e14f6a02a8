#pragma once

#include "support/samples.h"

namespace brisk::test {

/// A sample whose state fits the program of its protocol.
struct ProgramSample : Sample {
    Protocol protocol;
};

constexpr GroupMask tethered = 2;

/// A third of the atoms hang on springs, whose energy and virial count. With `is_stirred`, all feel friction and both
/// kinds of noise, and their momentum is removed at an interval. Atom columns 0 to 2 hold the springs' ends.
ProgramSample tethered_fluid(bool is_stirred = true);

/// Under a thermostat with memory and a barostat that reads the virial, in a box that is sheared from upright.
ProgramSample breathing_fluid();

/// Constrained pairs of atoms. Most are bodies, whose centres feel friction and noise.
ProgramSample held_dimers();

}  // namespace brisk::test
