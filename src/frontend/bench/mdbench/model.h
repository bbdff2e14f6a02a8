#pragma once

#include "frontend/bench/mdbench/settings.h"
#include "frontend/bench/workload.h"
#include "frontend/lammps/state/units.h"

namespace brisk::bench {

struct MdBenchModel : Workload {
    lammps::Units units;

    double temperature(double twice_kinetic) const {
        return twice_kinetic / (3 * (static_cast<double>(system.atom_count()) - 1) * units.boltzmann);
    }
};

MdBenchModel make_model(const MdBenchSettings& settings);

}  // namespace brisk::bench
