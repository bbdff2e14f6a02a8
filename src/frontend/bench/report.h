#pragma once

#include <string>

#include "frontend/bench/comparison.h"

namespace brisk::bench {

/// Such as "cuda cluster half".
std::string label(const Row& row);

std::string as_table(const Comparison& comparison);
std::string as_json(const Comparison& comparison);
std::string as_csv(const Comparison& comparison);

}  // namespace brisk::bench
