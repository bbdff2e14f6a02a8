#include "frontend/gromacs/input/functions.h"

namespace brisk::gromacs {

constexpr std::array<FunctionInfo, function_count> functions{{
    {Function::bond, "Bond", 2, 2},
    {Function::g96_bond, "G96Bond", 2, 2},
    {Function::morse_bond, "Morse", 2, 3},
    {Function::cubic_bond, "Cubic Bonds", 2, 3},
    {Function::connection, "Connect Bonds", 2, 0},
    {Function::harmonic_potential, "Harmonic Pot.", 2, 2},
    {Function::fene_bond, "FENE Bonds", 2, 2},
    {Function::restraint_bond, "Restraint Pot.", 2, 4},
    {Function::angle, "Angle", 3, 2},
    {Function::g96_angle, "G96Angle", 3, 2},
    {Function::restricted_angle, "Restr. Angles", 3, 2},
    {Function::linear_angle, "Lin. Angle", 3, 2},
    {Function::cross_bond_bond, "Bond-Cross", 3, 3},
    {Function::cross_bond_angle, "BA-Cross", 3, 4},
    {Function::urey_bradley, "U-B", 3, 4},
    {Function::quartic_angle, "Quartic Angles", 3, 6},
    {Function::proper_dihedral, "Proper Dih.", 4, 3},
    {Function::ryckaert_bellemans, "Ryckaert-Bell.", 4, 6},
    {Function::restricted_dihedral, "Restr. Dih.", 4, 2},
    {Function::bending_torsion, "CBT Dih.", 4, 6},
    {Function::fourier_dihedral, "Fourier Dih.", 4, 6},
    {Function::improper_dihedral, "Improper Dih.", 4, 2},
    {Function::periodic_improper, "Per. Imp. Dih.", 4, 3},
    {Function::cmap, "CMAP Dih.", 5, 1},
    {Function::pair, "LJ-14", 2, 2},
    {Function::charged_pair, "LJC-14 q", 2, 5},
    {Function::nonbonded_pair, "LJC Pairs NB", 2, 4},
    {Function::position_restraint, "Position Rest.", 1, 3},
    {Function::flat_bottom, "Flat-b. P-R.", 1, 3},
    {Function::angle_restraint, "Angle Rest.", 4, 3},
    {Function::angle_restraint_z, "Angle Rest. Z", 2, 3},
    {Function::dihedral_restraint, "Dih. Rest.", 4, 3},
    {Function::constraint, "Constraint", 2, 1},
    {Function::unbonded_constraint, "Constr. No Conn.", 2, 1},
    {Function::settle, "Settle", 3, 2},
    {Function::site_1, "Virtual site 1", 2, 0},
    {Function::site_2, "Virtual site 2", 3, 1},
    {Function::site_2fd, "Virtual site 2fd", 3, 1},
    {Function::site_3, "Virtual site 3", 4, 2},
    {Function::site_3fd, "Virtual site 3fd", 4, 2},
    {Function::site_3fad, "Virtual site 3fad", 4, 2},
    {Function::site_3out, "Virtual site 3out", 4, 3},
    {Function::site_4fd, "Virtual site 4fd", 5, 3},
    {Function::site_4fdn, "Virtual site 4fdn", 5, 3},
    {Function::site_n, "Virtual site N", 2, 1},
}};

void Terms::add(std::span<const std::int32_t> term_atoms, std::span<const double> term_parameters) {
    const FunctionInfo& shape = info(function);
    atoms.insert(atoms.end(), term_atoms.data(), term_atoms.data() + shape.atom_count);
    parameters.insert(parameters.end(), term_parameters.data(), term_parameters.data() + shape.parameter_count);
}

Interactions::Interactions() {
    for (const FunctionInfo& entry : functions) {
        terms_.push_back({.function = entry.function});
    }
}

}  // namespace brisk::gromacs
