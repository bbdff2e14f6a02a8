#pragma once

#include "frontend/gromacs/input/molecule_draft.h"

namespace brisk::gromacs {

/// Gives each open site the place that the rest lengths and rest angles around it call for.
void derive_site_parameters(MoleculeDraft& molecule, Problems& problems);

/// Removes the bonds, constraints, angles and dihedrals that the construction of virtual sites keeps constant. Those
/// that count for exclusions become connections.
void remove_terms_fixed_by_sites(MoleculeType& molecule);

}  // namespace brisk::gromacs
