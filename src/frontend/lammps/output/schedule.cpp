#include <fmt/core.h>

#include <algorithm>

#include "frontend/lammps/formula/formula.h"
#include "frontend/lammps/formula/snapshot.h"
#include "frontend/lammps/output/output.h"
#include "frontend/lammps/run/runner.h"

namespace brisk::lammps {

Interval Interval::take(Words& words, std::int64_t least) {
    if (words.peek().starts_with("v_")) {
        return {.variable = std::string(words.word("the interval"))};
    }
    return {words.integer("the interval", least, Clock::last_step)};
}

Schedule::Schedule(Session& session, const Interval& interval) : session_(session), interval_(interval) {
    if (interval.variable.empty()) {
        return;
    }
    variable_ = compile_formula({session}, interval.variable);
    if (variable_.needs != need::nothing) {
        throw Error(fmt::format("{} names output steps, so it may depend on the step but not on the atoms or the box",
                                interval.variable));
    }
    upcoming_ = ask_variable(session.world.clock.step);
}

std::int64_t Schedule::ask_variable(std::int64_t step) const {
    const Frame nothing;
    const double next = variable_.scalar({session_.world, session_.runner.window, nothing, step});
    if (next < static_cast<double>(step + 1)) {
        throw Error(
            fmt::format("at step {}, {} is {:g}, but it must name a later step", step, interval_.variable, next));
    }
    return static_cast<std::int64_t>(std::min(next, 2.0 * Clock::last_step));
}

std::optional<std::int64_t> Schedule::next_step(std::int64_t step) {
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
