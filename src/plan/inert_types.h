#pragma once

#include <vector>

#include "model/force_field.h"

namespace brisk {

/// For each type, whether its atoms take part in no layer but those that act on charges.
std::vector<bool> inert_types(const ForceField& force_field);

}  // namespace brisk
