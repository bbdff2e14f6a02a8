#pragma once

#include <variant>

#include "physics/bonded/angle_angle_cross.h"
#include "physics/bonded/angle_restraint.h"
#include "physics/bonded/bead_spring_bond.h"
#include "physics/bonded/bending_torsion.h"
#include "physics/bonded/bond_angle_cross.h"
#include "physics/bonded/bond_bond_cross.h"
#include "physics/bonded/bond_span_cross.h"
#include "physics/bonded/constant_force.h"
#include "physics/bonded/cosine_angle.h"
#include "physics/bonded/explicit_pair.h"
#include "physics/bonded/fene_bond.h"
#include "physics/bonded/flat_bottomed_bond.h"
#include "physics/bonded/flat_bottomed_restraint.h"
#include "physics/bonded/fourier_dihedral.h"
#include "physics/bonded/harmonic_angle.h"
#include "physics/bonded/harmonic_bond.h"
#include "physics/bonded/harmonic_dihedral.h"
#include "physics/bonded/inversion.h"
#include "physics/bonded/linear_angle.h"
#include "physics/bonded/morse_bond.h"
#include "physics/bonded/periodic_angle.h"
#include "physics/bonded/periodic_dihedral.h"
#include "physics/bonded/polynomial_angle.h"
#include "physics/bonded/polynomial_bond.h"
#include "physics/bonded/position_restraint.h"
#include "physics/bonded/repulsive_pair.h"
#include "physics/bonded/restricted_angle.h"
#include "physics/bonded/restricted_dihedral.h"
#include "physics/bonded/shifted_pair.h"
#include "physics/bonded/squared_length_bond.h"
#include "physics/bonded/thole_pair.h"
#include "physics/bonded/tilt_restraint.h"
#include "physics/bonded/torsion_cross.h"
#include "physics/bonded/torsion_map.h"
#include "physics/bonded/unsigned_dihedral.h"
#include "physics/bonded/urey_bradley_angle.h"
#include "physics/bonded/wilson_improper.h"
#include "physics/mesh/excluded_pairs.h"

namespace brisk {

/// Every form that acts on listed atoms. Each back end makes its kernels from this list.
using ListedForm = std::variant<HarmonicBond,           //
                                SquaredLengthBond,      //
                                MorseBond,              //
                                PolynomialBond,         //
                                FeneBond,               //
                                BeadSpringBond,         //
                                FlatBottomedBond,       //
                                ExplicitPair,           //
                                ShiftedPair,            //
                                TholePair,              //
                                RepulsivePair,          //
                                HarmonicAngle,          //
                                CosineAngle,            //
                                RestrictedAngle,        //
                                PolynomialAngle,        //
                                PeriodicAngle,          //
                                UreyBradleyAngle,       //
                                LinearAngle,            //
                                BondBondCross,          //
                                BondSpanCross,          //
                                BondAngleCross,         //
                                ShortFourierDihedral,   //
                                LongFourierDihedral,    //
                                PeriodicDihedral,       //
                                HarmonicDihedral,       //
                                UnsignedDihedral,       //
                                RestrictedDihedral,     //
                                BendingTorsion,         //
                                TorsionCross,           //
                                TorsionMap,             //
                                WilsonImproper,         //
                                Inversion,              //
                                AngleAngleCross,        //
                                PositionRestraint,      //
                                FlatBottomedRestraint,  //
                                AngleRestraint,         //
                                TiltRestraint,          //
                                ConstantForce,          //
                                ExcludedCoulomb,        //
                                ExcludedDispersion,     //
                                ExcludedReactionField>;

}  // namespace brisk
