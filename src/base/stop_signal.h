#pragma once

#include <array>
#include <csignal>
#include <mutex>
#include <string>

namespace brisk {

inline constexpr std::array stop_signals{SIGINT, SIGTERM, SIGUSR1};

/// From now on SIGTERM, SIGINT and SIGUSR1 only ask for a stop. A SIGINT over a second after the request kills.
void catch_stop_signals();

bool is_stop_signalled();
/// As in "Received the TERM signal".
std::string describe_stop_signal();
/// As a shell reports a signal; zero if there was none.
int stop_signal_status();

/// At its end, the signals that stop a run have the handlers again that they had at its start.
class KeptStopSignals {
public:
    KeptStopSignals();
    KeptStopSignals(const KeptStopSignals&) = delete;
    KeptStopSignals& operator=(const KeptStopSignals&) = delete;
    ~KeptStopSignals();

private:
    std::scoped_lock<std::mutex> lock_;
    std::array<struct sigaction, stop_signals.size()> actions_{};
};

}  // namespace brisk
