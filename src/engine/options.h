#pragma once

#include <optional>

#include "plan/pair_scheme.h"
#include "plan/precision.h"

namespace brisk {

class Communicator;

enum class BackendKind { automatic, cuda, opencl, cpu, reference };

/// How to run. None of it changes the physics.
struct EngineOptions {
    BackendKind backend = BackendKind::automatic;
    int device = 0;
    int threads = 0;                     ///< Zero: as OpenMP chooses.
    std::optional<Precision> precision;  ///< Empty: mixed for dynamics, double for a run of no steps.
    PairScheme scheme;
    Communicator* ranks = nullptr;  ///< If others wait in `run_on_first_rank` for a share of the CPU's work.
    bool reproducible = false;      ///< Makes a GPU give the same bits each time, as the CPU always does.
    bool audit_pairs = false;       ///< Also makes lists exact, whatever their tolerance.
};

}  // namespace brisk
