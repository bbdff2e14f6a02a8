#pragma once

#include <string>

namespace brisk {

/// What each back end finds on this machine.
std::string describe_hardware();

}  // namespace brisk
