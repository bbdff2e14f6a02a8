#pragma once

#include <memory>

#include "plan/backend.h"

namespace brisk {

/// Plain loops in double precision, whatever precision is asked for. The other back ends are tested against it.
std::unique_ptr<Backend> make_reference_backend();

}  // namespace brisk
