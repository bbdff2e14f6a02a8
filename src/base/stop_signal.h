#pragma once

#include <string>

namespace brisk {

/// From now on SIGTERM, SIGINT and SIGUSR1 only ask for a stop. A SIGINT over a second after the request kills.
void catch_stop_signals();

bool is_stop_signalled();
/// As in "Received the TERM signal".
std::string describe_stop_signal();
/// As a shell reports a signal; zero if there was none.
int stop_signal_status();

}  // namespace brisk
