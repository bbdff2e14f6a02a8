#include "backend/cpu/instruction_sets.h"

namespace brisk::cpu {

// One for each compilation of simd/.
namespace avx512 {
KernelSet kernel_set();
LavaKernel lavamd_box;
}  // namespace avx512
namespace avx2 {
KernelSet kernel_set();
LavaKernel lavamd_box;
}  // namespace avx2
namespace sse4 {
KernelSet kernel_set();
LavaKernel lavamd_box;
}  // namespace sse4
namespace neon {
KernelSet kernel_set();
LavaKernel lavamd_box;
}  // namespace neon
namespace portable {
KernelSet kernel_set();
LavaKernel lavamd_box;
}  // namespace portable

namespace {

#if defined(__x86_64__)
[[maybe_unused]] bool has_sse4() { return __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("popcnt"); }

[[maybe_unused]] bool has_avx2() {
    return has_sse4() && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
           __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
}

[[maybe_unused]] bool has_avx512() {
    return has_avx2() && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512bw");
}
#endif

std::vector<InstructionSet> find_instruction_sets() {
    std::vector<InstructionSet> sets;
#ifdef BRISK_WITH_avx512
    if (has_avx512()) {
        sets.push_back({"AVX-512", avx512::kernel_set(), avx512::lavamd_box});
    }
#endif
#ifdef BRISK_WITH_avx2
    if (has_avx2()) {
        sets.push_back({"AVX2", avx2::kernel_set(), avx2::lavamd_box});
    }
#endif
#ifdef BRISK_WITH_sse4
    if (has_sse4()) {
        sets.push_back({"SSE4", sse4::kernel_set(), sse4::lavamd_box});
    }
#endif
#ifdef BRISK_WITH_neon
    sets.push_back({"NEON", neon::kernel_set(), neon::lavamd_box});
#endif
#ifdef BRISK_WITH_portable
    sets.push_back({"portable", portable::kernel_set(), portable::lavamd_box});
#endif
    return sets;
}

}  // namespace

const std::vector<InstructionSet>& instruction_sets() {
    static const std::vector<InstructionSet> sets = find_instruction_sets();
    return sets;
}

}  // namespace brisk::cpu
