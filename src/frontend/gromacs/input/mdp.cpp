#include "frontend/gromacs/input/mdp.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "base/text.h"
#include "frontend/gromacs/input/mdp_file.h"
#include "frontend/gromacs/input/mdp_unsupported.h"
#include "frontend/gromacs/input/parameter_rules.h"

namespace brisk::gromacs {
namespace {

void read_seed(MdpFile& file, std::string_view key, std::int64_t& seed) {
    file.integer(key, seed);
    if (seed == -1) {
        seed = std::random_device{}() >> 1;
    }
}

/// Words such as -DNAME or -Ifolder, without their flag.
std::vector<std::string> read_flagged(MdpFile& file, std::string_view key, std::string_view flag) {
    std::vector<std::string> values;
    for (const std::string& word : file.words(key)) {
        if (word.starts_with(flag) && word.size() > flag.size()) {
            values.push_back(word.substr(flag.size()));
        } else {
            file.report(
                Severity::warning, key,
                fmt::format("{}: \"{}\" has no effect; each word must be {} joined to a name", key, word, flag));
        }
    }
    return values;
}

void read_preparation(MdpFile& file, Preparation& p) {
    static constexpr Choice<Constrained> constrained[] = {{"none", Constrained::none},
                                                          {"h-bonds", Constrained::h_bonds},
                                                          {"all-bonds", Constrained::all_bonds},
                                                          {"h-angles", Constrained::h_angles},
                                                          {"all-angles", Constrained::all_angles}};
    p.preprocessor = {.folders = read_flagged(file, "include", "-I"), .macros = read_flagged(file, "define", "-D")};
    file.choice("constraints", constrained, p.constraints);
    file.real("mass-repartition-factor", p.mass_repartition_factor);
    if (p.mass_repartition_factor < 1) {
        file.report(Severity::error, "mass-repartition-factor", "mass-repartition-factor must be at least 1");
    }
    file.choice("refcoord-scaling", reference_scalings, p.refcoord_scaling);
    file.yes_no("gen-vel", p.gen_vel);
    file.read("gen-temp", [&](Words& line) { p.gen_temp = line.non_negative("the temperature"); });
    read_seed(file, "gen-seed", p.gen_seed);
    p.tc_grps = file.words("tc-grps");
    p.energygrps = file.words("energygrps");
    p.freezegrps = file.words("freezegrps");
    p.comm_grps = file.words("comm-grps");
    p.compressed_x_grps = file.words("compressed-x-grps");
}

void read_run_control(MdpFile& file, Parameters& p) {
    file.choice("integrator", integrators, p.integrator);
    file.real("tinit", p.tinit);
    file.real("dt", p.dt);
    file.integer("nsteps", p.nsteps);
    file.integer("init-step", p.init_step);
    file.integer("simulation-part", p.simulation_part);
    file.choice("comm-mode", comm_modes, p.comm_mode);
    file.integer("nstcomm", p.nstcomm);
    file.real("bd-fric", p.bd_fric);
    read_seed(file, "ld-seed", p.ld_seed);
    file.real("emtol", p.emtol);
    file.real("emstep", p.emstep);
    file.integer("nstcgsteep", p.nstcgsteep);
    file.integer("nbfgscorr", p.nbfgscorr);
    file.integer("nstxout", p.nstxout);
    file.integer("nstvout", p.nstvout);
    file.integer("nstfout", p.nstfout);
    file.integer("nstlog", p.nstlog);
    file.integer("nstcalcenergy", p.nstcalcenergy);
    file.integer("nstenergy", p.nstenergy);
    file.integer("nstxout-compressed", p.nstxout_compressed);
    file.real("compressed-x-precision", p.compressed_x_precision);
    file.yes_no("continuation", p.continuation);
    file.choice("constraint-algorithm", constraint_algorithms, p.uses_shake);
    file.real("shake-tol", p.shake_tol);
    file.integer("lincs-order", p.lincs_order);
    file.integer("lincs-iter", p.lincs_iter);
    file.real("lincs-warnangle", p.lincs_warnangle);
}

void read_pair_list(MdpFile& file, Parameters& p) {
    bool is_verlet = true;
    file.choice("cutoff-scheme", cutoff_schemes, is_verlet);
    file.integer("nstlist", p.nstlist);
    file.choice("pbc", boundaries, p.pbc);
    file.yes_no("periodic-molecules", p.periodic_molecules);
    file.real("verlet-buffer-tolerance", p.verlet_buffer_tolerance);
    file.real("verlet-buffer-pressure-tolerance", p.verlet_buffer_pressure_tolerance);
    file.real("rlist", p.rlist);
}

void read_coulomb(MdpFile& file, Parameters& p) {
    const std::string_view type = file.choice("coulombtype", coulomb_types, p.coulombtype);
    file.choice("coulomb-modifier", modifiers, p.coulomb_modifier);
    file.real("rcoulomb", p.rcoulomb);
    file.real("epsilon-r", p.epsilon_r);
    file.real("epsilon-rf", p.epsilon_rf);
    if (p.coulombtype == CoulombType::reaction_field && p.epsilon_rf == 1 && p.epsilon_r != 1) {
        file.report(Severity::warning, "epsilon-rf",
                    "epsilon-rf = 1 with another epsilon-r is read the old way, with the two exchanged");
        std::swap(p.epsilon_r, p.epsilon_rf);
    }
    if (type == "Reaction-Field-zero" && p.epsilon_rf != 0) {
        file.report(Severity::warning, "epsilon-rf", "Reaction-Field-zero sets epsilon-rf to 0, which is infinity");
        p.epsilon_rf = 0;
    }
    file.real("fourierspacing", p.fourierspacing);
    file.integer("fourier-nx", p.fourier_grid.x, 0);
    file.integer("fourier-ny", p.fourier_grid.y, 0);
    file.integer("fourier-nz", p.fourier_grid.z, 0);
    file.integer("pme-order", p.pme_order);
    file.real("ewald-rtol", p.ewald_rtol);
    file.choice("ewald-geometry", ewald_geometries, p.ewald_3dc);
    file.real("epsilon-surface", p.epsilon_surface);
}

void read_van_der_waals(MdpFile& file, Parameters& p) {
    const std::string_view type = file.choice("vdwtype", vdw_types, p.vdwtype);
    file.choice("vdw-modifier", modifiers, p.vdw_modifier);
    if (type == "Shift" || type == "Switch") {
        if (p.vdw_modifier != Modifier::none && p.vdw_modifier != Modifier::potential_shift) {
            file.report(Severity::error, "vdwtype",
                        fmt::format("vdwtype = {} is a modifier itself; with vdw-modifier, write Cut-off", type));
        }
        p.vdw_modifier = type == "Shift" ? Modifier::force_switch : Modifier::potential_switch;
    }
    file.real("rvdw-switch", p.rvdw_switch);
    file.real("rvdw", p.rvdw);
    file.choice("DispCorr", dispersion_corrections, p.dispcorr);
    file.real("ewald-rtol-lj", p.ewald_rtol_lj);
    file.choice("lj-pme-comb-rule", lj_pme_rules, p.lj_pme_lorentz_berthelot);
}

/// False, with an error, unless `key` has as many values as `reason` calls for.
bool has_count(MdpFile& file, std::string_view key, std::size_t count, std::size_t needed, std::string_view reason) {
    if (count != needed) {
        file.report(
            Severity::error, key,
            fmt::format("{} has {} value{}, but {} calls for {}", key, count, count == 1 ? "" : "s", reason, needed));
    }
    return count == needed;
}

/// Which of `letters` starts each word of a key's value, in either case.
std::vector<std::size_t> read_initials(MdpFile& file, std::string_view key, std::string_view letters,
                                       std::string_view advice) {
    std::vector<std::size_t> indices;
    file.read(key, [&](Words& line) {
        indices.resize(line.remaining());
        for (std::size_t& index : indices) {
            const std::size_t found = letters.find(plain_key(line.word("a value"))[0]);
            if (found == std::string_view::npos) {
                line.fail("unknown value", advice);
            }
            index = found;
        }
    });
    return indices;
}

void read_annealing(MdpFile& file, std::vector<TemperatureGroup>& groups) {
    const std::vector<std::size_t> kinds = read_initials(file, "annealing", "nsp", "write no, single or periodic");
    std::vector<std::size_t> counts;
    file.read("annealing-npoints", [&](Words& line) {
        while (!line.done()) {
            counts.push_back(line.integer("each value", 0, std::numeric_limits<int>::max()));
        }
    });
    const std::vector<double> times = file.reals("annealing-time"), temperatures = file.reals("annealing-temp");
    const std::size_t total = std::accumulate(counts.begin(), counts.end(), std::size_t{0});
    if (std::ranges::all_of(kinds, [](std::size_t kind) { return kind == 0; }) ||
        !has_count(file, "annealing", kinds.size(), groups.size(), "tc-grps") ||
        !has_count(file, "annealing-npoints", counts.size(), groups.size(), "tc-grps") ||
        !has_count(file, "annealing-time", times.size(), total, "annealing-npoints") ||
        !has_count(file, "annealing-temp", temperatures.size(), total, "annealing-npoints")) {
        return;
    }
    for (std::size_t group = 0, first = 0; group < groups.size(); first += counts[group++]) {
        groups[group].annealing = *annealings[kinds[group]].value;
        groups[group].annealing_time.assign(times.data() + first, times.data() + first + counts[group]);
        groups[group].annealing_temp.assign(temperatures.data() + first, temperatures.data() + first + counts[group]);
    }
}

void read_thermostat(MdpFile& file, std::size_t group_count, Parameters& p) {
    file.choice("tcoupl", thermostats, p.tcoupl);
    if (p.integrator >= Integrator::sd) {
        p.tcoupl = Thermostat::no;
    }
    file.integer("nsttcouple", p.nsttcouple);
    file.integer("nh-chain-length", p.nh_chain_length);
    file.yes_no("print-nose-hoover-chain-variables", p.print_nose_hoover_chain_variables);

    const std::vector<double> tau_t = file.reals("tau-t"), ref_t = file.reals("ref-t");
    p.temperature_groups.resize(std::max<std::size_t>(group_count, 1));
    if (has_reference_temperature(p)) {
        if (group_count == 0) {
            file.report(Severity::error, p.tcoupl == Thermostat::no ? "integrator" : "tcoupl",
                        "holding a temperature needs tc-grps, tau-t and ref-t");
        } else if (has_count(file, "tau-t", tau_t.size(), group_count, "tc-grps") &&
                   has_count(file, "ref-t", ref_t.size(), group_count, "tc-grps")) {
            for (std::size_t group = 0; group < group_count; ++group) {
                p.temperature_groups[group] = {.tau_t = tau_t[group], .ref_t = ref_t[group]};
            }
        }
    }
    read_annealing(file, p.temperature_groups);
}

void read_ensemble_temperature(MdpFile& file, Parameters& p) {
    static constexpr Choice<bool> settings[] = {
        {"auto", false}, {"constant", true}, {"variable", false}, {"not-available", false}};
    bool is_stated = false;
    file.choice("ensemble-temperature-setting", settings, is_stated);
    file.real("ensemble-temperature", p.ensemble_temperature);
    if (!is_stated) {
        p.ensemble_temperature = common_temperature(p);
    } else if (p.ensemble_temperature < 0) {
        file.report(Severity::error, "ensemble-temperature-setting", "a constant ensemble-temperature must be given");
    }
}

Matrix read_pressure_matrix(MdpFile& file, std::string_view key, const Parameters& p) {
    const std::vector<double> v = file.reals(key);
    const std::size_t needed = p.pcoupltype == PressureCoupling::isotropic     ? 1
                               : p.pcoupltype == PressureCoupling::anisotropic ? 6
                                                                               : 2;
    const std::string reason = fmt::format("pcoupltype = {}", name_of(p.pcoupltype, pressure_couplings));
    if (p.pcoupl != Barostat::no && v.size() > needed) {
        file.report(Severity::note, key, fmt::format("{} uses only {} of the values of {}", reason, needed, key));
    }
    if (p.pcoupl == Barostat::no || !has_count(file, key, std::min(v.size(), needed), needed, reason)) {
        return {};
    }
    if (needed == 6) {
        return {{{v[0], v[3], v[4]}, {v[3], v[1], v[5]}, {v[4], v[5], v[2]}}};
    }
    return {{{v[0], 0, 0}, {0, v[0], 0}, {0, 0, v[needed - 1]}}};
}

void read_barostat(MdpFile& file, Parameters& p) {
    file.choice("pcoupl", barostats, p.pcoupl);
    if (is_minimiser(p.integrator)) {
        p.pcoupl = Barostat::no;
    }
    file.choice("pcoupltype", pressure_couplings, p.pcoupltype);
    file.integer("nstpcouple", p.nstpcouple);
    file.real("tau-p", p.tau_p);
    p.compressibility = read_pressure_matrix(file, "compressibility", p);
    p.ref_p = read_pressure_matrix(file, "ref-p", p);
}

void read_freezing(MdpFile& file, std::size_t group_count, Parameters& p) {
    const std::vector<std::size_t> frozen = read_initials(file, "freezedim", "ny", "write Y or N");
    p.freezedim.resize(group_count);
    if (has_count(file, "freezedim", frozen.size(), 3 * group_count, "freezegrps")) {
        for (std::size_t index = 0; index < frozen.size(); ++index) {
            p.freezedim[index / 3][index % 3] = frozen[index] == 1;
        }
    }
}

void read_electric_field(MdpFile& file, Parameters& p) {
    static constexpr std::string_view keys[] = {"electric-field-x", "electric-field-y", "electric-field-z"};
    for (int axis = 0; axis < 3; ++axis) {
        const std::vector<double> v = file.reals(keys[axis]);
        if (!v.empty() && has_count(file, keys[axis], v.size(), 4, "its form, E0 omega t0 sigma,")) {
            p.electric_field[axis] = v[0];
            if (v[0] != 0 && (v[1] != 0 || v[3] != 0)) {
                file.refuse(keys[axis], "an electric field that changes with time");
            }
        }
    }
}

}  // namespace

Mdp read_mdp(const std::string& path, Problems& problems) {
    MdpFile file(path, problems);
    Mdp mdp{.places = file.places()};
    Parameters& parameters = mdp.parameters;
    read_preparation(file, mdp.preparation);
    read_run_control(file, parameters);
    read_pair_list(file, parameters);
    read_coulomb(file, parameters);
    read_van_der_waals(file, parameters);
    read_thermostat(file, mdp.preparation.tc_grps.size(), parameters);
    read_ensemble_temperature(file, parameters);
    read_barostat(file, parameters);
    read_freezing(file, mdp.preparation.freezegrps.size(), parameters);
    read_electric_field(file, parameters);
    read_remaining_keys(file);
    file.finish();

    mdp.preparation.gen_vel &= !is_minimiser(parameters.integrator);
    if (mdp.preparation.gen_vel && parameters.continuation) {
        file.report(Severity::error, "gen-vel",
                    "gen-vel = yes starts a new run, but continuation = yes says otherwise");
    }
    derive_intervals(parameters, mdp.places, problems);
    check_parameters(parameters, mdp.places, problems);
    return mdp;
}

}  // namespace brisk::gromacs
