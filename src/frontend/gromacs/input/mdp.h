#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "frontend/gromacs/input/choices.h"
#include "frontend/gromacs/input/preprocessor.h"
#include "frontend/gromacs/input/problems.h"

namespace brisk::gromacs {

/// Each includes those before it.
enum class Constrained { none, h_bonds, all_bonds, h_angles, all_angles };

/// The keys that only say how to prepare the run input.
struct Preparation {
    PreprocessorOptions preprocessor;
    Constrained constraints = Constrained::none;
    double mass_repartition_factor = 1;
    ReferenceScaling refcoord_scaling = ReferenceScaling::no;
    bool gen_vel = false;
    double gen_temp = 300;
    std::int64_t gen_seed = -1;
    std::vector<std::string> tc_grps, energygrps, freezegrps, comm_grps, compressed_x_grps;
};

/// What depends on the system, such as the mesh and the degrees of freedom, is not yet filled in.
struct Mdp {
    Parameters parameters;
    Preparation preparation;
    KeyPlaces places;
};

/// Throws Error if the file cannot be read.
Mdp read_mdp(const std::string& path, Problems& problems);

}  // namespace brisk::gromacs
