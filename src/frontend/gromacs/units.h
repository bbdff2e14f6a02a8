#pragma once

#include <numbers>

// The model gets nm, ps, u, e and kJ/mol, which are coherent. The values are CODATA's of 2018.

namespace brisk::gromacs {

constexpr double boltzmann = 8.31446261815324e-3;
constexpr double vacuum_coulomb_constant = 138.93545764438198;
constexpr double volt = 96.48533212331001;
constexpr double bar = 6.02214076e-2;
constexpr double kilogram_per_cubic_metre = 1 / 1.66053906660;
constexpr double degree = std::numbers::pi / 180;

}  // namespace brisk::gromacs
