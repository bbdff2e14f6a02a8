#pragma once

#include <functional>
#include <string_view>

#include "frontend/lammps/job.h"
#include "frontend/lammps/state/atoms.h"
#include "frontend/lammps/state/named.h"

namespace brisk {
struct Protocol;
}

namespace brisk::lammps {

struct Fix {
    std::string_view style;
    Groups group;
    /// Called before each run.
    std::function<void(World&, Protocol&)> prepare;
};

struct Fixes : Named<Fix> {
    Fixes() : Named("fix") {}
};

}  // namespace brisk::lammps
