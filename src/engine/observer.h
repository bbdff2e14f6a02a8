#pragma once

#include <cstdint>
#include <optional>

#include "model/frame.h"

namespace brisk {

/// Something that wants frames during a run.
class Observer {
public:
    virtual ~Observer() = default;

    /// The first step from `step` on at which a frame is wanted. Called on the stepping thread, perhaps while
    /// `observe` is at work on an earlier frame.
    virtual std::optional<std::int64_t> next_step(std::int64_t step) const = 0;

    virtual Fields fields() const = 0;

    /// Called on the output thread, or while that is idle, in order of steps and then of observers. An exception ends
    /// the run.
    virtual void observe(const Frame& frame) = 0;

    /// Whether the run must wait for each `observe`, and then ask `ends_run`.
    virtual bool may_end_run() const { return false; }
    virtual bool ends_run() const { return false; }
};

}  // namespace brisk
