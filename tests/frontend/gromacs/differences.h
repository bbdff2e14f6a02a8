#pragma once

#include <string>
#include <vector>

#include "frontend/gromacs/input/run_input.h"

namespace brisk::gromacs {

/// Where two run inputs differ by more than single precision, at most one line for each kind of value.
std::vector<std::string> differences(const RunInput& a, const RunInput& b);

}  // namespace brisk::gromacs
