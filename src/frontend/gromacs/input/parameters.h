#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/vec3.h"

namespace brisk::gromacs {

enum class Integrator { md, md_vv, md_vv_avek, sd, bd, steep, cg, l_bfgs };
enum class CommMode { linear, angular, none, linear_acceleration_correction };
enum class Pbc { xyz, no, xy };
/// Reaction-field-zero is `reaction_field` with epsilon_rf = 0.
enum class CoulombType { cut_off, reaction_field, pme, ewald, p3m_ad };
enum class VdwType { cut_off, pme };
enum class Modifier { potential_shift, none, potential_switch, force_switch };
enum class DispersionCorrection { no, energy_pressure, energy, all_energy_pressure, all_energy };
enum class Thermostat { no, berendsen, nose_hoover, andersen, andersen_massive, v_rescale };
enum class Barostat { no, berendsen, parrinello_rahman, mttk, c_rescale };
enum class PressureCoupling { isotropic, semiisotropic, anisotropic, surface_tension };
enum class Annealing { no, single, periodic };

constexpr bool is_minimiser(Integrator integrator) { return integrator >= Integrator::steep; }

using Matrix = std::array<Vec3d, 3>;

struct TemperatureGroup {
    double tau_t = 0, ref_t = 0;
    double degrees_of_freedom = 0;  ///< Less constraints, frozen directions and the centres of mass that are held.
    Annealing annealing = Annealing::no;
    std::vector<double> annealing_time, annealing_temp;

    bool operator==(const TemperatureGroup&) const = default;
};

/// The settings of an .mdp file, under its keys and in its units, with defaults and derived values filled in. What has
/// no member here either does not matter to a run or has been reported as unsupported.
struct Parameters {
    Integrator integrator = Integrator::md;
    double tinit = 0, dt = 0.001;
    std::int64_t nsteps = 0, init_step = 0;  ///< nsteps is -1 for no limit.
    int simulation_part = 1;
    CommMode comm_mode = CommMode::linear;  ///< `none` whenever nstcomm is zero, and the reverse.
    int nstcomm = 100;
    double bd_fric = 0;
    std::int64_t ld_seed = -1;  ///< A request for a random seed has been replaced by one.

    double emtol = 10, emstep = 0.01;
    int nstcgsteep = 1000, nbfgscorr = 10;

    int nstxout = 0, nstvout = 0, nstfout = 0, nstlog = 1000, nstcalcenergy = 100, nstenergy = 1000;
    int nstxout_compressed = 0;
    double compressed_x_precision = 1000;

    int nstlist = 10;
    Pbc pbc = Pbc::xyz;
    bool periodic_molecules = false;
    double verlet_buffer_tolerance = 0.005, verlet_buffer_pressure_tolerance = 0.5;  ///< -1 for none.
    double rlist = 1;  ///< Means something only without a buffer tolerance.

    CoulombType coulombtype = CoulombType::cut_off;
    Modifier coulomb_modifier = Modifier::potential_shift;  ///< Or `none`.
    double rcoulomb = 1;
    double epsilon_r = 1, epsilon_rf = 0;  ///< Zero stands for infinity.
    VdwType vdwtype = VdwType::cut_off;
    Modifier vdw_modifier = Modifier::potential_shift;
    double rvdw_switch = 0, rvdw = 1;
    DispersionCorrection dispcorr = DispersionCorrection::no;

    double fourierspacing = 0.12;
    Vec3i fourier_grid;  ///< Filled in if there is a mesh or an Ewald sum.
    int pme_order = 4;
    double ewald_rtol = 1e-5, ewald_rtol_lj = 1e-3;
    bool lj_pme_lorentz_berthelot = false;  ///< lj-pme-comb-rule
    bool ewald_3dc = false;                 ///< ewald-geometry
    double epsilon_surface = 0;

    Thermostat tcoupl = Thermostat::no;  ///< `no` for sd, bd and minimisers.
    int nsttcouple = -1;
    int nh_chain_length = 10;  ///< 1 with leap-frog, and 0 without Nose-Hoover.
    bool print_nose_hoover_chain_variables = false;
    std::vector<TemperatureGroup> temperature_groups;  ///< One for each name of Groups::temperature.
    double ensemble_temperature = -1;                  ///< -1 unless there is one and it is constant.

    Barostat pcoupl = Barostat::no;
    PressureCoupling pcoupltype = PressureCoupling::isotropic;
    int nstpcouple = -1;
    double tau_p = 5;
    Matrix compressibility{}, ref_p{};  ///< Symmetric and full, whatever pcoupltype is.

    bool continuation = false;
    bool uses_shake = false;  ///< constraint-algorithm
    double shake_tol = 1e-4;
    int lincs_order = 4, lincs_iter = 1;
    double lincs_warnangle = 30;

    std::vector<std::array<bool, 3>> freezedim;  ///< One for each name of Groups::freeze.
    Vec3d electric_field;                        ///< Constant; V/nm.

    bool operator==(const Parameters&) const = default;
};

/// Whether ref-t and tau-t count.
constexpr bool has_reference_temperature(const Parameters& parameters) {
    return parameters.tcoupl != Thermostat::no || parameters.integrator == Integrator::sd ||
           parameters.integrator == Integrator::bd;
}

constexpr bool has_ewald_sum(const Parameters& parameters) {
    return parameters.coulombtype != CoulombType::cut_off && parameters.coulombtype != CoulombType::reaction_field;
}

/// Where the settings came from.
struct KeyPlaces {
    std::string file;
    std::map<std::string, std::int64_t, std::less<>> lines;  ///< By plain_key.

    /// "file:line" for a key in any spelling, or "file" if no line gives it.
    std::string of(std::string_view key) const;
};

/// In lower case, without dashes and underscores: what tells keys, and their named values, apart.
std::string plain_key(std::string_view key);

/// How the names of groups, residues and molecules are compared.
bool equal_but_for_case(std::string_view a, std::string_view b);

}  // namespace brisk::gromacs
