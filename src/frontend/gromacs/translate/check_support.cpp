#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "frontend/gromacs/translate/parts.h"

namespace brisk::gromacs {
namespace {

void check_terms(const Interactions& interactions, std::string_view place, Problems& problems) {
    const Terms& restraints = interactions[Function::restraint_bond];
    for (std::size_t term = 0; term < restraints.size(); ++term) {
        if (!std::ranges::is_sorted(restraints.parameters_of(term).first(3))) {
            problems.add(Severity::error, place, "a bond of function 10 needs low <= up1 <= up2");
        }
    }
}

}  // namespace

void check_support(const Parameters& parameters, const KeyPlaces& places, Problems& problems) {
    const auto refuse = [&](bool is_used, std::string_view key, std::string_view value, std::string_view instead) {
        if (is_used) {
            problems.add(Severity::unsupported, places.of(key),
                         fmt::format("{} = {} is not supported; use {}", key, value, instead));
        }
    };
    const bool is_dynamics = !is_minimiser(parameters.integrator);
    refuse(parameters.integrator == Integrator::md_vv_avek, "integrator", "md-vv-avek", "md or md-vv");
    refuse(parameters.integrator == Integrator::bd, "integrator", "bd", "sd");
    refuse(is_dynamics && parameters.comm_mode == CommMode::angular, "comm-mode", "Angular", "Linear or None");
    refuse(is_dynamics && parameters.comm_mode == CommMode::linear_acceleration_correction, "comm-mode",
           "Linear-acceleration-correction", "Linear or None");
    refuse(parameters.tcoupl == Thermostat::andersen, "tcoupl", "andersen", "v-rescale or nose-hoover");
    refuse(parameters.tcoupl == Thermostat::andersen_massive, "tcoupl", "andersen-massive", "v-rescale or nose-hoover");
    refuse(is_dynamics && parameters.pcoupl == Barostat::mttk, "pcoupl", "MTTK", "C-rescale or Parrinello-Rahman");
    refuse(has_ewald_sum(parameters) && parameters.epsilon_surface != 0, "epsilon-surface",
           fmt::format("{}", parameters.epsilon_surface), "0");
    const std::vector<TemperatureGroup>& groups = parameters.temperature_groups;
    refuse(is_dynamics && parameters.pcoupl == Barostat::c_rescale && parameters.ensemble_temperature >= 0 &&
               (groups.empty() || groups[0].annealing != Annealing::no ||
                std::abs(groups[0].ref_t - parameters.ensemble_temperature) > 1e-3),
           "ensemble-temperature", fmt::format("{:g} with C-rescale", parameters.ensemble_temperature),
           "the constant ref-t of the first group");
    if (parameters.dispcorr != DispersionCorrection::no && van_der_waals_range(parameters).inner <= 0) {
        problems.add(Severity::error, places.of("rvdw-switch"), "DispCorr with a switch needs rvdw-switch above zero");
    }
}

void check_support(const Topology& topology, Problems& problems) {
    for (const MoleculeType& type : topology.molecule_types) {
        check_terms(type.interactions, type.place, problems);
    }
    check_terms(topology.intermolecular, "[ intermolecular_interactions ]", problems);
}

}  // namespace brisk::gromacs
