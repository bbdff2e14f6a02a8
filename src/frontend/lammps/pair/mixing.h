#pragma once

#include <span>

#include "frontend/lammps/pair/analytic_style.h"

namespace brisk::lammps {

double mix_lengths(MixingRule rule, double a, double b);

/// The coefficients of an unlike pair, from those of the two like pairs.
Coefficients mix_coefficients(MixingRule rule, std::span<const Coefficient> kinds, const Coefficients& a,
                              const Coefficients& b);

}  // namespace brisk::lammps
