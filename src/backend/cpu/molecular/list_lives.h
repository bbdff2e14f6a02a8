#pragma once

#include <optional>

#include "backend/cpu/list_schedule.h"

namespace brisk::cpu {

/// How much further than its atoms a pair of clusters reaches, in cut-offs.
constexpr double reach_of_clusters = 0.25;

/// Lists of fixed lives are sized anew when the box has shrunk to this share of its volume.
constexpr double shrunken_volume = 0.9;

/// The cheapest lists that keep to the plan's ListTolerance. Empty if lists must miss no pair.
std::optional<FixedLives> choose_list_lives(const System& system, const State& state, const StepPlan& plan);

}  // namespace brisk::cpu
