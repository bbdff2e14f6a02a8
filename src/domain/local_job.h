#pragma once

#include "domain/piece.h"

namespace brisk::domain {

/// One rank's piece in the model's terms.
struct LocalJob {
    /// `ghosts` holds every atom that the terms of `own` act on. `shared` has step, box and coupling variables.
    LocalJob(const Blueprint& blueprint, const Piece& own, const Piece& ghosts, const State& shared);

    /// Gives the piece that this was made from the values of a later state.
    void update(Piece& own, const State& later) const;

    System system;  ///< Its own atoms, with their constraints and sites.
    /// What forces come from: those atoms and then the ghosts, with the own atoms' listed terms and mesh strengths.
    System seen_system;
    State state;
    StepPlan plan;
    std::vector<std::int32_t> seen_numbers, body_numbers;
};

}  // namespace brisk::domain
