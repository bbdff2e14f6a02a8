#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string_view>

#include "frontend/gromacs/input/parameters.h"

// The named values of .mdp keys. A .tpr file stores a value as its position in these tables.

namespace brisk::gromacs {

template <class Value>
struct Choice {
    std::string_view name;
    std::optional<Value> value;  ///< None if it is not supported.
};

enum class ReferenceScaling { no, all, com };

// clang-format off
constexpr Choice<Integrator> integrators[] = {
    {"md", Integrator::md}, {"steep", Integrator::steep}, {"cg", Integrator::cg}, {"bd", Integrator::bd}, {"sd2"},
    {"nm"}, {"l-bfgs", Integrator::l_bfgs}, {"tpi"}, {"tpic"}, {"sd", Integrator::sd}, {"md-vv", Integrator::md_vv},
    {"md-vv-avek", Integrator::md_vv_avek}, {"mimic"}};

constexpr Choice<bool> cutoff_schemes[] = {{"Verlet", true}, {"group"}};

constexpr Choice<CommMode> comm_modes[] = {
    {"Linear", CommMode::linear}, {"Angular", CommMode::angular}, {"None", CommMode::none},
    {"Linear-acceleration-correction", CommMode::linear_acceleration_correction}};

constexpr Choice<Pbc> boundaries[] = {{"xyz", Pbc::xyz}, {"no", Pbc::no}, {"xy", Pbc::xy}, {"screw"}};

constexpr Choice<CoulombType> coulomb_types[] = {
    {"Cut-off", CoulombType::cut_off}, {"Reaction-Field", CoulombType::reaction_field}, {"Generalized-Reaction-Field"},
    {"PME", CoulombType::pme}, {"Ewald", CoulombType::ewald}, {"P3M-AD", CoulombType::p3m_ad}, {"Poisson"}, {"Switch"},
    {"Shift"}, {"User"}, {"Generalized-Born"}, {"Reaction-Field-nec"}, {"Encad-shift"}, {"PME-User"}, {"PME-Switch"},
    {"PME-User-Switch"}, {"Reaction-Field-zero", CoulombType::reaction_field}, {"FMM"}};

constexpr Choice<VdwType> vdw_types[] = {
    {"Cut-off", VdwType::cut_off}, {"Switch", VdwType::cut_off}, {"Shift", VdwType::cut_off}, {"User"},
    {"Encad-shift"}, {"PME", VdwType::pme}};

constexpr Choice<Modifier> modifiers[] = {
    {"Potential-shift-Verlet", Modifier::potential_shift}, {"Potential-shift", Modifier::potential_shift},
    {"None", Modifier::none}, {"Potential-switch", Modifier::potential_switch}, {"Exact-cutoff", Modifier::none},
    {"Force-switch", Modifier::force_switch}};

constexpr Choice<DispersionCorrection> dispersion_corrections[] = {
    {"No", DispersionCorrection::no}, {"EnerPres", DispersionCorrection::energy_pressure},
    {"Ener", DispersionCorrection::energy}, {"AllEnerPres", DispersionCorrection::all_energy_pressure},
    {"AllEner", DispersionCorrection::all_energy}};

constexpr Choice<bool> lj_pme_rules[] = {{"Geometric", false}, {"Lorentz-Berthelot", true}};
constexpr Choice<bool> ewald_geometries[] = {{"3d", false}, {"3dc", true}};
constexpr Choice<bool> constraint_algorithms[] = {{"LINCS", false}, {"SHAKE", true}};

constexpr Choice<Thermostat> thermostats[] = {
    {"No", Thermostat::no}, {"Berendsen", Thermostat::berendsen}, {"Nose-Hoover", Thermostat::nose_hoover},
    {"yes", Thermostat::berendsen}, {"Andersen", Thermostat::andersen},
    {"Andersen-massive", Thermostat::andersen_massive}, {"V-rescale", Thermostat::v_rescale}};

constexpr Choice<Barostat> barostats[] = {
    {"No", Barostat::no}, {"Berendsen", Barostat::berendsen}, {"Parrinello-Rahman", Barostat::parrinello_rahman},
    {"Isotropic", Barostat::berendsen}, {"MTTK", Barostat::mttk}, {"C-rescale", Barostat::c_rescale}};

constexpr Choice<PressureCoupling> pressure_couplings[] = {
    {"Isotropic", PressureCoupling::isotropic}, {"Semiisotropic", PressureCoupling::semiisotropic},
    {"Anisotropic", PressureCoupling::anisotropic}, {"Surface-Tension", PressureCoupling::surface_tension}};

constexpr Choice<ReferenceScaling> reference_scalings[] = {
    {"No", ReferenceScaling::no}, {"All", ReferenceScaling::all}, {"COM", ReferenceScaling::com}};

constexpr Choice<Annealing> annealings[] = {
    {"no", Annealing::no}, {"single", Annealing::single}, {"periodic", Annealing::periodic}};
// clang-format on

/// The first name that stands for `value`.
template <class Value, std::size_t count>
constexpr std::string_view name_of(Value value, const Choice<Value> (&table)[count]) {
    return std::ranges::find(table, value, &Choice<Value>::value)->name;
}

}  // namespace brisk::gromacs
