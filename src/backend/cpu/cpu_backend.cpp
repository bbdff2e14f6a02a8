#include "backend/cpu/cpu_backend.h"

#include <omp.h>

namespace brisk {

std::vector<std::string> cpu_instruction_sets() {
    std::vector<std::string> names;
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx512vl")) {
        names.emplace_back("AVX-512");
    }
    if (__builtin_cpu_supports("avx2")) {
        names.emplace_back("AVX2");
    }
#endif
    names.emplace_back("portable");
    return names;
}

int default_thread_count() { return omp_get_max_threads(); }

std::unique_ptr<Backend> make_cpu_backend(int /*threads*/, int /*instruction_set*/) {
    throw Error("this build has no cpu back end");
}

}  // namespace brisk
