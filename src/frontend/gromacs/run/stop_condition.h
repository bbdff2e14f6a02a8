#pragma once

#include <optional>
#include <string>

#include "base/stopwatch.h"

namespace brisk::gromacs {

/// Ends a run in good order at a time limit, or on SIGINT or SIGTERM. A second signal kills the program.
class StopCondition {
public:
    /// `clock` started with the program.
    StopCondition(const Stopwatch& clock, std::optional<double> most_hours);

    bool is_met() const;
    /// A line for the log.
    std::string reason() const;
    /// As a shell reports a signal; zero if there was none.
    static int exit_status();

private:
    Stopwatch clock_;
    std::optional<double> most_hours_;
};

}  // namespace brisk::gromacs
