#pragma once

#include <optional>
#include <string>

#include "base/stopwatch.h"

namespace brisk::gromacs {

/// Ends a run in good order at a time limit, or on a signal.
class StopCondition {
public:
    /// `clock` started with the program.
    StopCondition(const Stopwatch& clock, std::optional<double> most_hours);

    bool is_met() const;
    /// A line for the log.
    std::string reason() const;

private:
    Stopwatch clock_;
    std::optional<double> most_hours_;
};

}  // namespace brisk::gromacs
