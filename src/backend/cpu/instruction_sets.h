#pragma once

#include <vector>

#include "backend/cpu/kernels.h"
#include "backend/cpu/lavamd_kernel.h"

namespace brisk::cpu {

struct InstructionSet {
    const char* name;
    KernelSet kernels;
    LavaKernel* lavamd_box;
};

/// Those that both this build and this processor have, best first.
const std::vector<InstructionSet>& instruction_sets();

}  // namespace brisk::cpu
