#pragma once

// A State as sections of a checkpoint. `prefix` starts their names.

#include <string>
#include <string_view>

#include "frontend/gromacs/translate/model.h"
#include "io/checkpoint.h"

namespace brisk::gromacs {

inline constexpr std::string_view checkpoint_kind = "mdrun";

void store_state(const State& state, const RunInput& input, const Model& model, Checkpoint& file,
                 const std::string& prefix = {});

/// All but the coupling variables.
State stored_atoms(const Checkpoint& file, const std::string& prefix = {});

/// Gives `state` the variables of the model's couplings. False if the file lacks some, which then start afresh.
bool restore_couplings(State& state, const RunInput& input, const Model& model, const Checkpoint& file,
                       const std::string& prefix = {});

}  // namespace brisk::gromacs
