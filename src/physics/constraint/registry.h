#pragma once

#include <variant>

#include "physics/constraint/settle.h"
#include "physics/constraint/star.h"
#include "physics/listed_term.h"

namespace brisk {

using ClusterForm = std::variant<Settle, Star<1>, Star<2>, Star<3>, Star<4>>;

}  // namespace brisk
