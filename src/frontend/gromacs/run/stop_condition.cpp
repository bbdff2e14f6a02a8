#include "frontend/gromacs/run/stop_condition.h"

#include <fmt/core.h>

#include <atomic>
#include <csignal>

namespace brisk::gromacs {
namespace {

/// The rest is left for the last output.
constexpr double usable_share = 0.99;

std::atomic<int> received_signal = 0;

}  // namespace

StopCondition::StopCondition(const Stopwatch& clock, std::optional<double> most_hours)
    : clock_(clock), most_hours_(most_hours) {
    struct sigaction action {};
    action.sa_handler = [](int number) { received_signal = number; };
    action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
}

bool StopCondition::is_met() const {
    return received_signal != 0 || (most_hours_ && clock_.seconds() > usable_share * 3600 * *most_hours_);
}

std::string StopCondition::reason() const {
    return received_signal != 0 ? fmt::format("Received the {} signal", received_signal == SIGINT ? "INT" : "TERM")
                                : fmt::format("Run time exceeded {:.3g} hours", usable_share * most_hours_.value_or(0));
}

int StopCondition::exit_status() { return received_signal != 0 ? 128 + received_signal : 0; }

}  // namespace brisk::gromacs
