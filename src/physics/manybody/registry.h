#pragma once

#include <variant>

#include "physics/manybody/stillinger_weber.h"
#include "physics/manybody/tersoff.h"

namespace brisk {

/// Every three-body form.
using ThreeBodyForm = std::variant<StillingerWeber, Tersoff>;

}  // namespace brisk
