#pragma once

#include <map>
#include <span>
#include <vector>

#include "backend/cpu/program/lane_code.h"
#include "plan/tape.h"

namespace brisk::cpu {

/// A pass over atoms or bodies, with what is the same in all lanes set apart.
struct LanePass {
    /// It adds the labels that it reads to `labels`, whose entry k is column k + 1, but for those that have the same
    /// value for all atoms.
    LanePass(const Tape& whole, const std::map<Variable, double>& shared_labels, std::vector<Variable>& labels);

    const Tape& tape;
    Tape uniform_part;                          ///< Its assignments are the values that the lanes get.
    std::vector<std::uint32_t> uniform_places;  ///< Of those values, on `tape`.
    std::vector<Variable> global_sums, body_sums;
};

/// Code for a LaneKernel that takes a block through several passes, with one load and store of each variable.
struct LaneCode {
    /// Unless it `keeps_forces`, those in memory stay as they were.
    LaneCode(std::span<const LanePass* const> passes, std::span<const Variable> labels, bool keeps_forces);

    std::vector<LaneInstruction> instructions;
    std::size_t register_count = 0;
};

}  // namespace brisk::cpu
