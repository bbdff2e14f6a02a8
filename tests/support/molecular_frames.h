#pragma once

#include "support/frames.h"

namespace brisk::test {

constexpr Fields whole_state{.totals = true, .positions = true, .velocities = true, .forces = true};

/// Runs a copy of the sample, and keeps a frame at each multiple of the interval.
std::vector<Frame> record(Simulation& simulation, const Sample& sample, const Protocol& protocol, std::int64_t interval,
                          Fields fields = {.totals = true});

double conserved_energy(const Totals& totals);

/// Compares box, coupling variables and those of `fields`. The tolerance is relative to what is typical of a liquid.
void expect_same_frame(const System& system, const Frame& actual, const Frame& expected, Fields fields,
                       double tolerance);

/// The largest relative error of a constrained distance.
double constraint_error(const System& system, const State& state);

}  // namespace brisk::test
