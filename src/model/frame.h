#pragma once

#include <numeric>
#include <vector>

#include "base/tensor.h"
#include "model/state.h"

namespace brisk {

/// The parts of a Frame that someone wants. Step, box and coupling variables always come.
struct Fields {
    bool totals = false;
    bool positions = false;  ///< Wrapped into the box, with images.
    bool velocities = false;
    bool forces = false;
    bool atom_energies = false;
    bool atom_virials = false;
    bool columns = false;  ///< Those of a StepProgram.

    bool needs_energy() const { return totals || atom_energies || atom_virials; }

    friend Fields operator|(const Fields& a, const Fields& b) {
        return {a.totals || b.totals,  a.positions || b.positions,         a.velocities || b.velocities,
                a.forces || b.forces,  a.atom_energies || b.atom_energies, a.atom_virials || b.atom_virials,
                a.columns || b.columns};
    }
};

/// An energy with its electrostatic part set aside.
struct SplitEnergy {
    double other = 0;
    double coulomb = 0;
};

/// Sums over all atoms. The pressure tensor is (twice_kinetic + virial) / volume.
struct Totals {
    double van_der_waals = 0;  ///< With many-body terms and `tail_correction`.
    double coulomb = 0;        ///< Without the meshes.
    Tensor virial;             ///< Sum of r f^T, constraint forces included.
    Tensor twice_kinetic;      ///< Sum of m v v^T.
    double tail_correction = 0;
    double tail_virial = 0;           ///< Its part of each diagonal element of `virial`.
    std::vector<SplitEnergy> listed;  ///< For each of System::listed_terms.
    std::vector<double> meshes;       ///< For each of System::meshes.
    /// Parts of `van_der_waals` and `coulomb`, at a * energy_group_count + b for groups a <= b. Others are zero.
    std::vector<SplitEnergy> group_pairs;
    std::vector<double> twice_kinetic_by_bath;
    double external_energy = 0;  ///< Of a StepProgram.
    double coupling_energy = 0;  ///< What thermostat and barostat add to the total energy to make a conserved one.

    double potential_energy() const {
        double sum = van_der_waals + coulomb + external_energy;
        for (const SplitEnergy& energy : listed) {
            sum += energy.other + energy.coulomb;
        }
        return std::accumulate(meshes.begin(), meshes.end(), sum);
    }
    double kinetic_energy() const { return twice_kinetic.trace() / 2; }
};

/// The system at the end of one step, in the System's atom order. Fields that were not asked for are empty.
struct Frame {
    State state;
    Totals totals;
    std::vector<Vec3d> forces;
    std::vector<double> atom_energies;  ///< Potential energy; each atom of a pair gets half.
    std::vector<Tensor> atom_virials;
};

}  // namespace brisk
