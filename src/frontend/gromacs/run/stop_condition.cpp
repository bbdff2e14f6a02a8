#include "frontend/gromacs/run/stop_condition.h"

#include <fmt/core.h>

#include "base/stop_signal.h"

namespace brisk::gromacs {
namespace {

/// The rest is left for the last output.
constexpr double usable_share = 0.99;

}  // namespace

StopCondition::StopCondition(const Stopwatch& clock, std::optional<double> most_hours)
    : clock_(clock), most_hours_(most_hours) {
    catch_stop_signals();
}

bool StopCondition::is_met() const {
    return is_stop_signalled() || (most_hours_ && clock_.seconds() > usable_share * 3600 * *most_hours_);
}

std::string StopCondition::reason() const {
    return is_stop_signalled() ? describe_stop_signal()
                               : fmt::format("Run time exceeded {:.3g} hours", usable_share * most_hours_.value_or(0));
}

}  // namespace brisk::gromacs
