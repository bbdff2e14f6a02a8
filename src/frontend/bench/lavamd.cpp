#include "frontend/bench/lavamd.h"

#include <fmt/core.h>

#include <array>
#include <optional>
#include <random>

#include "engine/hardware.h"
#include "engine/lavamd.h"
#include "frontend/bench/flag_values.h"
#include "frontend/bench/memory.h"
#include "frontend/lammps/script/console.h"
#include "io/write_lines.h"

namespace brisk::bench {
namespace {

/// Particles are counted in 32 bits.
constexpr int most_boxes_per_edge = 256;

lavamd::Job random_job(const LavaOptions& options) {
    lavamd::Job job{.boxes_per_edge = options.boxes_per_edge, .repeats = options.repeats};
    const auto count = static_cast<std::size_t>(job.box_count()) * lavamd::particles_per_box;
    require_memory(static_cast<double>(count), sizeof(lavamd::Particle<double>) + sizeof(lavamd::Result<double>));
    // The standard fixes this generator's numbers, but not those of its distributions.
    std::mt19937 generator(options.seed);
    const auto tenths = [&] { return static_cast<double>(generator() % 10 + 1) / 10; };
    job.particles.reserve(count);
    while (job.particles.size() < count) {
        job.particles.push_back({tenths(), {tenths(), tenths(), tenths()}, tenths()});
    }
    return job;
}

std::string summary(const lavamd::Job& job, const lavamd::Outcome& outcome) {
    std::int64_t pairs = 0;
    for (int box = 0; box < job.box_count(); ++box) {
        job.for_each_near(
            box, [&](std::size_t) { pairs += std::int64_t{lavamd::particles_per_box} * lavamd::particles_per_box; });
    }
    double potential = 0;
    for (const lavamd::Result<double>& result : outcome.results) {
        potential += result.potential;
    }
    const double seconds = std::ranges::min(outcome.seconds);
    return fmt::format(
        "lavaMD on {}, double precision\nBoxes: {}\nParticles: {}\nPairs: {}\nSum of v: {:.12e}\n"
        "Kernel time: {:.3f} ms, the best of {}\nPerformance: {:.2f} billion pairs per second\n",
        outcome.hardware, job.box_count(), job.particles.size(), pairs, potential, seconds * 1e3, job.repeats,
        static_cast<double>(pairs) / seconds / 1e9);
}

}  // namespace

std::vector<std::string> take_lavamd_flags(std::vector<std::string> arguments, LavaOptions& options) {
    constexpr std::array<std::string_view, 2> names{"-boxes1d", "-cores"};
    for (const auto& [flag, value] : take_flags(arguments, names)) {
        if (names[flag] == "-boxes1d") {
            options.boxes_per_edge = static_cast<int>(whole_number(names[flag], value, 1, most_boxes_per_edge));
        } else {
            options.engine.threads = static_cast<int>(whole_number(names[flag], value, 1, 4096));
        }
    }
    return arguments;
}

void run_lavamd(const LavaOptions& options) {
    std::optional<OutputFile> file;
    if (!options.result_file.empty()) {
        file.emplace(options.result_file, OutputFile::Mode::replace);
    }
    const lavamd::Job job = random_job(options);
    const lavamd::Outcome outcome = lavamd::run(job, options.engine);
    lammps::Console screen;
    screen.write(summary(job, outcome));
    screen.close();
    if (file) {
        const int threads = cpu_thread_count(options.engine);
        write_lines(*file, outcome.results.size(), threads, [&](std::string& text, std::size_t index) {
            const auto& [potential, force] = outcome.results[index];
            text += fmt::format("{}, {}, {}, {}\n", potential, force.x, force.y, force.z);
        });
        file->close();
    }
}

}  // namespace brisk::bench
