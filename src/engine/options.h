#pragma once

#include <optional>

#include "plan/precision.h"

namespace brisk {

enum class BackendKind { automatic, cuda, opencl, cpu, reference };

/// How to run. None of it changes the physics.
struct EngineOptions {
    BackendKind backend = BackendKind::automatic;
    int device = 0;
    int threads = 0;                     ///< Zero: as OpenMP chooses.
    std::optional<Precision> precision;  ///< Empty: mixed for dynamics, double for a run of no steps.
    bool audit_pairs = false;            ///< Also makes lists exact, whatever their tolerance.
};

}  // namespace brisk
