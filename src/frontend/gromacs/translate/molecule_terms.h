#pragma once

#include <span>
#include <vector>

#include "frontend/gromacs/input/functions.h"
#include "model/listed_terms.h"
#include "physics/bonded/torsion_map.h"

namespace brisk::gromacs {

/// What turning functions into forms needs besides their own parameters.
struct TermContext {
    std::span<const double> charges;  ///< By the terms' own atom indices.
    double coulomb_constant, fudge_qq;
    std::span<const TorsionMap::Parameters<double>> maps;
};

struct MoleculeTerms {
    Function function;
    FormInstances instances;
};

/// All terms that have an energy, as listed forms.
std::vector<MoleculeTerms> molecule_terms(const Interactions& interactions, const TermContext& context);

}  // namespace brisk::gromacs
