#include "frontend/lammps/run/run_summary.h"

#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>

namespace brisk::lammps {
namespace {

constexpr double seconds_per_hour = 3600, seconds_per_day = 86400;

std::string simulated_time_rate(const World& world, double steps_per_second) {
    const Units& units = world.units;
    const double per_second = steps_per_second * world.clock.time_step / units.femtosecond;
    if (units.is_reduced()) {
        return fmt::format("{:.3f} tau/day", per_second * seconds_per_day);
    }
    const bool in_femtoseconds = units.name == "electron";
    const double rate = in_femtoseconds ? per_second : per_second / 1e6;
    return fmt::format("{0:.3f} {2}/day, {1:.3f} hours/{2}", rate * seconds_per_day, 1 / (rate * seconds_per_hour),
                       in_femtoseconds ? "fs" : "ns");
}

std::string atom_step_rate(double rate) {
    return rate > 1e6   ? fmt::format("{:.3f} Matom-step/s", rate / 1e6)
           : rate > 1e3 ? fmt::format("{:.3f} katom-step/s", rate / 1e3)
                        : fmt::format("{:.3f} atom-step/s", rate);
}

std::string breakdown(std::int64_t steps, const RunReport& report) {
    std::string text = fmt::format("Timing breakdown:\n{:<14} | {:>10} | {:>10} | {:>6}\n{:-<49}\n", "Section",
                                   "seconds", "us/step", "%total", "");
    for (const StageTime& stage : report.statistics.stages) {
        text +=
            fmt::format("{:<14} | {:10.4f} | {:10.2f} | {:6.2f}\n", stage.name, stage.seconds,
                        1e6 * stage.seconds / static_cast<double>(steps), 100 * stage.seconds / report.loop_seconds);
    }
    return text;
}

}  // namespace

void accumulate(RunReport& total, const RunReport& part) {
    if (total.statistics.stages.empty()) {
        total = part;
        return;
    }
    total.loop_seconds += part.setup_seconds + part.loop_seconds;
    total.audited_pairs += part.audited_pairs;
    total.statistics.list_builds += part.statistics.list_builds;
    total.statistics.bytes_sent += part.statistics.bytes_sent;
    total.statistics.messages_sent += part.statistics.messages_sent;
    std::vector<StageTime>& stages = total.statistics.stages;
    std::vector<StageTime> added = part.statistics.stages;
    added.push_back({"Reload", part.setup_seconds});
    for (const StageTime& stage : added) {
        if (const auto same = std::ranges::find(stages, stage.name, &StageTime::name); same != stages.end()) {
            same->seconds += stage.seconds;
        } else {
            stages.push_back(stage);
        }
    }
}

std::string memory_line() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return fmt::format("Per MPI rank memory allocation (min/avg/max) = {0:.4g} | {0:.4g} | {0:.4g} Mbytes\n",
                       static_cast<double>(usage.ru_maxrss) / 1024);
}

std::string loop_time_line(const World& world, std::int64_t steps, const RunReport& report) {
    return fmt::format("Loop time of {:.6g} on {} procs for {} steps with {} atoms\n\n", report.loop_seconds,
                       report.threads, steps, world.atoms.size());
}

std::string performance_summary(const World& world, std::int64_t steps, const RunReport& report) {
    std::string text;
    if (steps > 0 && report.loop_seconds > 0) {
        const double rate = static_cast<double>(steps) / report.loop_seconds;
        text = fmt::format("Performance: {}, {:.3f} timesteps/s, {}\n\n{}\n", simulated_time_rate(world, rate), rate,
                           atom_step_rate(rate * static_cast<double>(world.atoms.size())), breakdown(steps, report));
    }
    const BackendStatistics& statistics = report.statistics;
    text += fmt::format("Set-up time = {:.3f} s\nNeighbor skin = {:.3g}\nNeighbor list builds = {}\n",
                        report.setup_seconds, statistics.skin, statistics.list_builds);
    if (statistics.device_bytes > 0) {
        text +=
            fmt::format("Device memory = {:.1f} Mbytes\n", static_cast<double>(statistics.device_bytes) / (1 << 20));
    }
    if (statistics.messages_sent > 0 && steps > 0) {
        text += fmt::format("Sent by the first rank = {:.0f} bytes in {:.1f} messages a step\n",
                            statistics.bytes_sent / static_cast<double>(steps),
                            statistics.messages_sent / static_cast<double>(steps));
    }
    if (report.audited_pairs > 0) {
        text += fmt::format("Audited pairs = {}, none missed\n", report.audited_pairs);
    }
    return text;
}

std::string duration_text(double seconds) {
    const auto whole = static_cast<std::int64_t>(std::min(seconds, 1e15));
    return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::string progress_line(std::int64_t steps_done, std::int64_t steps, double seconds) {
    const double rate = static_cast<double>(steps_done) / seconds;
    return fmt::format("{} of {} steps ({:.0f}%), {:.4g} steps/s, {} left", steps_done, steps,
                       100.0 * static_cast<double>(steps_done) / static_cast<double>(steps), rate,
                       duration_text(static_cast<double>(steps - steps_done) / rate));
}

}  // namespace brisk::lammps
