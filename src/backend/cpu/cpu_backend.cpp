#include "backend/cpu/cpu_backend.h"

#include <omp.h>

#include "backend/cpu/local_backend.h"

namespace brisk {

std::vector<std::string> cpu_instruction_sets() {
    std::vector<std::string> names;
    for (const cpu::InstructionSet& set : cpu::instruction_sets()) {
        names.emplace_back(set.name);
    }
    return names;
}

int default_thread_count() { return omp_get_max_threads(); }

std::unique_ptr<Backend> make_cpu_backend(int threads, int instruction_set) {
    return std::make_unique<cpu::LocalBackend>(threads, instruction_set);
}

}  // namespace brisk
