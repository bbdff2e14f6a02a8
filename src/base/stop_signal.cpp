#include "base/stop_signal.h"

#include <fmt/core.h>

#include <atomic>
#include <chrono>

namespace brisk {
namespace {

std::mutex handlers_mutex;
std::atomic<int> received_signal = 0;
std::atomic<std::chrono::steady_clock::time_point> signal_time;

/// Launchers pass one signal on twice, and queues send a warning and then SIGTERM. Neither may cost the checkpoint.
void note_signal(int number) {
    const auto now = std::chrono::steady_clock::now();
    if (received_signal == 0) {
        signal_time = now;
        received_signal = number;
    } else if (number == SIGINT && now - signal_time.load() > std::chrono::seconds(1)) {
        std::signal(SIGINT, SIG_DFL);
        std::raise(SIGINT);
    }
}

}  // namespace

void catch_stop_signals() {
    struct sigaction action {};
    action.sa_handler = note_signal;
    action.sa_flags = SA_RESTART;
    const std::scoped_lock lock(handlers_mutex);
    for (const int number : stop_signals) {
        sigaction(number, &action, nullptr);
    }
}

KeptStopSignals::KeptStopSignals() : lock_(handlers_mutex) {
    for (std::size_t index = 0; index < stop_signals.size(); ++index) {
        sigaction(stop_signals[index], nullptr, &actions_[index]);
    }
}

KeptStopSignals::~KeptStopSignals() {
    for (std::size_t index = 0; index < stop_signals.size(); ++index) {
        sigaction(stop_signals[index], &actions_[index], nullptr);
    }
}

bool is_stop_signalled() { return received_signal != 0; }

std::string describe_stop_signal() {
    return fmt::format("Received the {} signal", received_signal == SIGINT    ? "INT"
                                                 : received_signal == SIGTERM ? "TERM"
                                                                              : "USR1");
}

int stop_signal_status() { return is_stop_signalled() ? 128 + received_signal : 0; }

}  // namespace brisk
