#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "frontend/lammps/formula/formula.h"
#include "frontend/lammps/formula/snapshot.h"
#include "frontend/lammps/output/output.h"
#include "frontend/lammps/run/runner.h"

namespace brisk::lammps {

std::string with_step(std::string path, std::int64_t step, int digits) {
    const std::size_t star = path.find('*');
    return star == std::string::npos ? path : path.replace(star, 1, fmt::format("{:0{}}", step, digits));
}

Interval Interval::take(Words& words, std::int64_t least) {
    if (words.peek().starts_with("v_")) {
        return {.variable = std::string(words.word("the interval"))};
    }
    return {words.integer("the interval", least, Clock::last_step)};
}

Schedule::Schedule(Job& job, const Interval& interval) : job_(job), interval_(interval) {
    if (interval.time > 0 && job.world.clock.time_step <= 0) {
        throw Error("output at intervals of time needs a time step above zero");
    }
    if (interval.variable.empty()) {
        return;
    }
    variable_ = compile_formula({job}, interval.variable);
    if (variable_.needs != need::nothing) {
        throw Error(fmt::format("{} names output steps, so it may depend on the step but not on the atoms or the box",
                                interval.variable));
    }
    upcoming_ = ask_variable(job.world.clock.step);
}

std::int64_t Schedule::ask_variable(std::int64_t step) const {
    const Frame nothing;
    const double next =
        variable_.scalar({.world = job_.world, .run = job_.runner.window, .results = nothing, .step = step});
    if (next < static_cast<double>(step + 1)) {
        throw Error(
            fmt::format("at step {}, {} is {:g}, but it must name a later step", step, interval_.variable, next));
    }
    return static_cast<std::int64_t>(std::min(next, 2.0 * Clock::last_step));
}

/// The first step from `step` on that reaches a further multiple of the time.
std::int64_t Schedule::next_by_time(std::int64_t step) const {
    constexpr double rounding = 1e-6;
    const Clock& clock = job_.world.clock;
    const double passed = clock.time_at(step - 1) + rounding * clock.time_step;
    const double goal = (std::floor(passed / interval_.time) + 1) * interval_.time;
    const double steps = std::ceil((goal - passed) / clock.time_step);
    return step - 1 + static_cast<std::int64_t>(std::clamp(steps, 1.0, 1.0 * Clock::last_step));
}

std::optional<std::int64_t> Schedule::next_step(std::int64_t step) {
    if (interval_.time > 0) {
        return next_by_time(step);
    }
    if (!interval_.variable.empty()) {
        while (upcoming_ < step) {
            upcoming_ = ask_variable(upcoming_);
        }
        return upcoming_;
    }
    if (interval_.steps == 0) {
        return std::nullopt;
    }
    return (step + interval_.steps - 1) / interval_.steps * interval_.steps;
}

}  // namespace brisk::lammps
