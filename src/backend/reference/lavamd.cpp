#include "backend/reference/lavamd.h"

#include <cmath>

#include "base/stopwatch.h"

namespace brisk::lavamd {
namespace {

Result<double> sum_for(const Job& job, std::size_t index) {
    const Particle<double>& i = job.particles[index];
    Result<double> sum{};
    job.for_each_near(static_cast<int>(index / particles_per_box), [&](std::size_t box) {
        for (std::size_t slot = 0; slot < particles_per_box; ++slot) {
            const Particle<double>& j = job.particles[box * particles_per_box + slot];
            const double term = j.charge * std::exp(-2 * alpha * alpha * (i.v + j.v - dot(i.position, j.position)));
            sum.potential += term;
            sum.force += 2 * term * (i.position - j.position);
        }
    });
    return sum;
}

}  // namespace

Outcome run_plain_loop(const Job& job) {
    Outcome outcome{.hardware = "reference: a plain loop"};
    outcome.results.resize(job.particles.size());
    for (int repeat = 0; repeat < job.repeats; ++repeat) {
        const Stopwatch clock;
        for (std::size_t index = 0; index < job.particles.size(); ++index) {
            outcome.results[index] = sum_for(job, index);
        }
        outcome.seconds.push_back(clock.seconds());
    }
    return outcome;
}

}  // namespace brisk::lavamd
