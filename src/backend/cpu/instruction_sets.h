#pragma once

#include <vector>

#include "backend/cpu/kernels.h"

namespace brisk::cpu {

struct InstructionSet {
    const char* name;
    KernelSet kernels;
};

/// Those that both this build and this processor have, best first.
const std::vector<InstructionSet>& instruction_sets();

}  // namespace brisk::cpu
