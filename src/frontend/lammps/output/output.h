#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/words.h"
#include "frontend/lammps/formula/quantity.h"
#include "frontend/lammps/job.h"

namespace brisk::lammps {

/// Something that one run writes.
class Output {
public:
    virtual ~Output() = default;

    /// The first step from `step` on at which it wants a snapshot. Called on the stepping thread, with rising steps.
    virtual std::optional<std::int64_t> next_step(std::int64_t step) = 0;
    virtual Needs needs() const = 0;

    /// Once the run is sure to start.
    virtual void begin() = 0;
    /// Called on the output thread.
    virtual void write(const Snapshot& now) = 0;
    virtual void end() {}

    // For work on the host that changes the system, or ends the run.

    /// Whether the run must wait for each `write`, and then ask `wants_pause`.
    virtual bool may_pause() const { return false; }
    virtual bool wants_pause() const { return false; }
    /// Follows the outputs of a step at which it wanted a pause. The world is as between two runs, and may be changed.
    /// Afterwards `wants_pause` must be false. To end the run, set the runner's `window.last_step` to this step.
    virtual void pause() {}
};

/// A file's name with the step in place of its first *, if it has one.
std::string with_step(std::string path, std::int64_t step, int digits = 0);

/// Every so many steps, every so much simulated time, or at the steps that a variable names one after the other.
struct Interval {
    std::int64_t steps = 0;  ///< Zero for never.
    std::string variable;    ///< As v_name.
    double time = 0;

    static Interval take(Words& words, std::int64_t least);
};

/// The steps of an interval within the present run.
class Schedule {
public:
    Schedule(Job& job, const Interval& interval);

    std::optional<std::int64_t> next_step(std::int64_t step);

private:
    std::int64_t ask_variable(std::int64_t step) const;
    std::int64_t next_by_time(std::int64_t step) const;

    Job& job_;
    Interval interval_;
    Quantity variable_;
    std::int64_t upcoming_ = 0;
};

}  // namespace brisk::lammps
