#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "model/system.h"

namespace brisk::long_range {

/// Gives each special pair a listed term of a two-atom form, unless its strength is zero. `parameters(strength)` gives
/// the form's parameters. There is one list for each pair of energy groups, and
/// another for the pairs whose distance constraints hold fixed.
void add_excluded_terms(System& system, std::size_t form,
                        const std::function<double(std::size_t i, std::size_t j)>& strength,
                        const std::function<std::vector<double>(double strength)>& parameters);

}  // namespace brisk::long_range
