#pragma once

#include <string>
#include <string_view>

#include "frontend/lammps/compute/compute.h"
#include "frontend/lammps/formula/snapshot.h"

namespace brisk::lammps {

/// How fix ave/chunk and compute temp/chunk turn motion into a temperature.
struct ChunkHeat {
    double atom_dof, chunk_dof = 0;
    std::string bias_id;

    /// Takes the value of adof, cdof or bias. False for any other keyword.
    bool take(Job& job, std::string_view keyword, Words& words) {
        if (keyword == "bias") {
            bias_id = take_temperature_id(job, words);
        } else if (keyword == "adof" || keyword == "cdof") {
            (keyword == "adof" ? atom_dof : chunk_dof) = words.real("the degrees of freedom");
        } else {
            return false;
        }
        return true;
    }

    /// From the sum of m v^2 in the script's units.
    double temperature(const Units& units, double motion, double atoms, double chunks = 1) const {
        const double dof = chunks * chunk_dof + atoms * atom_dof;
        return dof > 0 ? units.mass_to_model * motion / (dof * units.boltzmann) : 0;
    }
};

}  // namespace brisk::lammps
