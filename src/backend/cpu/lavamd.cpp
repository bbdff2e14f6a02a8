#include "backend/cpu/lavamd.h"

#include <fmt/core.h>

#include <array>

#include "backend/cpu/instruction_sets.h"
#include "base/stopwatch.h"

namespace brisk::lavamd {

Outcome run_on_cpu(const Job& job, int threads, int instruction_set) {
    const cpu::InstructionSet& set = cpu::instruction_sets().at(instruction_set);
    Outcome outcome{.hardware = fmt::format("cpu: {}, {} thread{}", set.name, threads, threads == 1 ? "" : "s")};
    outcome.results.resize(job.particles.size());
    for (int repeat = 0; repeat < job.repeats; ++repeat) {
        const Stopwatch clock;
#pragma omp parallel for schedule(dynamic) num_threads(threads)
        for (int box = 0; box < job.box_count(); ++box) {
            std::array<const Particle<double>*, 27> near{};
            std::size_t count = 0;
            job.for_each_near(box,
                              [&](std::size_t other) { near[count++] = &job.particles[other * particles_per_box]; });
            const std::size_t first = static_cast<std::size_t>(box) * particles_per_box;
            set.lavamd_box(&job.particles[first], near.data(), count, &outcome.results[first]);
        }
        outcome.seconds.push_back(clock.seconds());
    }
    return outcome;
}

}  // namespace brisk::lavamd
