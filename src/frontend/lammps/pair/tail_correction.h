#pragma once

namespace brisk::lammps {

/// What pairs beyond the cut-off add in a uniform fluid. Both parts fall as one over the volume.
struct TailCorrection {
    double energy_times_volume = 0;
    double virial_times_volume = 0;  ///< For each diagonal element.
};

}  // namespace brisk::lammps
