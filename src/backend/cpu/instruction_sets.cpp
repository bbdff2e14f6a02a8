#include "backend/cpu/instruction_sets.h"

namespace brisk::cpu {

// One for each compilation of simd/.
namespace avx512 {
KernelSet kernel_set();
}
namespace avx2 {
KernelSet kernel_set();
}
namespace sse4 {
KernelSet kernel_set();
}
namespace neon {
KernelSet kernel_set();
}
namespace portable {
KernelSet kernel_set();
}

namespace {

std::vector<InstructionSet> find_instruction_sets() {
    std::vector<InstructionSet> sets;
#if defined(__x86_64__)
    const bool has_sse4 = __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("popcnt");
    const bool has_avx2 = has_sse4 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                          __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
    if (has_avx2 && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512bw")) {
        sets.push_back({"AVX-512", avx512::kernel_set()});
    }
    if (has_avx2) {
        sets.push_back({"AVX2", avx2::kernel_set()});
    }
    if (has_sse4) {
        sets.push_back({"SSE4", sse4::kernel_set()});
    }
#elif defined(__aarch64__)
    sets.push_back({"NEON", neon::kernel_set()});
#endif
    sets.push_back({"portable", portable::kernel_set()});
    return sets;
}

}  // namespace

const std::vector<InstructionSet>& instruction_sets() {
    static const std::vector<InstructionSet> sets = find_instruction_sets();
    return sets;
}

}  // namespace brisk::cpu
