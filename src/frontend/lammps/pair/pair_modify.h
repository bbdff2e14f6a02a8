#pragma once

#include "frontend/lammps/pair/pair_style.h"

namespace brisk::lammps {

/// Takes the keywords of pair_modify.
void take_pair_options(Words& words, PairOptions& options);

/// The keywords that a restart file keeps: all but compute.
std::string pair_option_words(const PairOptions& options);

/// Throws Error if the options do not fit each other or the system.
void check_pair_options(const PairOptions& options, const World& world);

/// Those of special_bonds, unless the options replace them.
SpecialWeights special_weights(const PairOptions& options, const World& world);

}  // namespace brisk::lammps
