#pragma once

#include <vector>

#include "backend/cpu/program/lane_code.h"
#include "plan/tape.h"

namespace brisk::cpu {

/// A pass over atoms or bodies, as code for a LaneKernel.
struct LanePass {
    /// It adds the labels that it reads to `labels`, whose entry k is column k + 1.
    LanePass(const Tape& tape, std::vector<Variable>& labels);

    Tape uniform_part;  ///< What is the same in all lanes. Its assignments give the first registers.
    std::vector<LaneInstruction> instructions;
    std::size_t register_count = 0;
    std::vector<Variable> global_sums, body_sums;  ///< The targets.
};

}  // namespace brisk::cpu
