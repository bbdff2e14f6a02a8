#pragma once

#include "frontend/lammps/compute/compute.h"
#include "frontend/lammps/formula/snapshot.h"

namespace brisk {
struct System;
}

namespace brisk::lammps {

double potential_energy_of(const Contributions& parts, const Snapshot& now);

/// The virial, or per-atom values, of some of the contributions. A run only gives those of all together, so unless
/// the rest are absent from the system, the snapshot's forces are computed again on the CPU.
class ContributionReader {
public:
    /// `wanted` is need::potential_sums, need::atom_energies or need::atom_virials.
    ContributionReader(Job& job, const Contributions& parts, Needs wanted);

    Needs needs() const;
    /// Only what was wanted may be read from it.
    const Frame& at(const Snapshot& now) const;

private:
    enum class Method { whole, none, alone, by_difference };

    Frame evaluate(const Snapshot& now) const;

    Job& job_;
    Contributions parts_;
    Needs wanted_;
    Method method_;
    int threads_;
};

/// The engine's system that goes with a snapshot.
const System& system_at(Job& job, const Snapshot& now);

}  // namespace brisk::lammps
