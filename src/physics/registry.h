#pragma once

#include <variant>

#include "physics/coulomb/coulomb.h"
#include "physics/coulomb/debye.h"
#include "physics/coulomb/distance_dielectric.h"
#include "physics/coulomb/ewald.h"
#include "physics/coulomb/polynomial_coulomb.h"
#include "physics/coulomb/reaction_field.h"
#include "physics/coulomb/tabulated_coulomb.h"
#include "physics/modifier/charmm_switch.h"
#include "physics/modifier/cubic_ending.h"
#include "physics/modifier/force_switch.h"
#include "physics/modifier/potential_shift.h"
#include "physics/modifier/potential_switch.h"
#include "physics/modifier/shifted_force.h"
#include "physics/modifier/shifted_force_part.h"
#include "physics/pair/born_mayer.h"
#include "physics/pair/ewald_dispersion.h"
#include "physics/pair/expanded_lennard_jones.h"
#include "physics/pair/lennard_jones.h"
#include "physics/pair/mie.h"
#include "physics/pair/morse.h"
#include "physics/pair/nine_six.h"
#include "physics/pair/soft_cosine.h"
#include "physics/pair/steinbach_lennard_jones.h"
#include "physics/pair/tabulated.h"
#include "physics/pair/whole_power_mie.h"
#include "physics/pair/yukawa.h"
#include "physics/pair/zbl.h"

namespace brisk {

/// Every two-body form. Each back end makes its kernels from this list.
using PairForm = std::variant<LennardJones,           //
                              BornMayer,              //
                              EwaldDispersion,        //
                              ExpandedLennardJones,   //
                              Mie,                    //
                              Morse,                  //
                              NineSix,                //
                              SoftCosine,             //
                              SteinbachLennardJones,  //
                              Tabulated,              //
                              WholePowerMie,          //
                              Yukawa,                 //
                              Zbl,                    //
                              Coulomb,                //
                              Debye,                  //
                              DistanceDielectric,     //
                              Ewald,                  //
                              PolynomialCoulomb<4>,   //
                              PolynomialCoulomb<5>,   //
                              PolynomialCoulomb<8>,   //
                              ReactionField,          //
                              TabulatedCoulomb>;

/// Every way to bring a form to zero at its cut-off.
using PairModifier = std::variant<PotentialShift, ShiftedForce, ShiftedForcePart, ForceSwitch, PotentialSwitch,
                                  CharmmSwitch, CubicEnding>;

}  // namespace brisk
