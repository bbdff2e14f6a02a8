#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/words.h"
#include "frontend/lammps/arguments.h"
#include "frontend/lammps/state/topology.h"

namespace brisk::lammps {

/// Takes the words after the types of bond_coeff and its kin, or of a line in the data file's section with that title.
void take_bonded_coefficients(Words& words, BondedTerms& terms, TypeRange types, std::string_view title = {});

/// What may stand before "Coeffs" in a data file: "Angle", "BondBond" and so on.
std::vector<std::string_view> coefficient_titles(const BondedTerms& terms);

/// The Coeffs sections of a data file; empty for a hybrid, or if a type lacks coefficients.
std::string coefficient_sections(const BondedTerms& terms);

/// Those that bring back the style and its coefficients.
void append_bonded_commands(const BondedTerms& terms, std::vector<std::string>& commands);

}  // namespace brisk::lammps
