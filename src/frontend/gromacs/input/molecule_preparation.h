#pragma once

#include <vector>

#include "frontend/gromacs/input/mdp.h"
#include "frontend/gromacs/input/molecule_draft.h"

namespace brisk::gromacs {

/// Generates exclusions, turns bonds and angles into constraints, completes the virtual sites, and removes the terms
/// that exert no force.
MoleculeType prepare_molecule(MoleculeDraft draft, Constrained constrained, Problems& problems);

/// Removes angles, dihedrals and restraints that have no strength.
void remove_idle_terms(Interactions& interactions);

/// Raises light atoms to `factor` times the lightest mass, at the cost of the atoms that they are bound to.
void repartition_masses(std::vector<MoleculeType>& molecules, double factor, Problems& problems);

}  // namespace brisk::gromacs
