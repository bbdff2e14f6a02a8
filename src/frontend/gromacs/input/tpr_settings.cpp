#include <algorithm>
#include <map>

#include "frontend/gromacs/input/parameter_rules.h"
#include "frontend/gromacs/input/tpr_parts.h"

namespace brisk::gromacs {
namespace {

void read_run_control(TprStream& in, Parameters& p) {
    p.pbc = in.choice("pbc", boundaries);
    p.periodic_molecules = in.flag();
    p.integrator = in.choice("integrator", integrators);
    p.nsteps = in.int64();
    p.init_step = in.int64();
    p.simulation_part = in.int32();
    if (in.has(TprVersion::multiple_time_steps) && in.refuse_if(in.flag(), "multiple time stepping (mts)")) {
        in.skip("ii", in.count(8));
    }
    in.skip(in.has(TprVersion::mass_repartitioning) ? "r" : "");
    if (in.has(TprVersion::ensemble_temperature)) {
        constexpr int constant = 1;
        const bool is_constant = in.int32() == constant;
        const double temperature = in.setting();
        p.ensemble_temperature = is_constant ? temperature : -1;
    }
    p.nstcalcenergy = in.int32();
    in.choice("cutoff-scheme", cutoff_schemes);
    in.skip("i");
    p.nstlist = in.int32();
    in.skip("ir");
    p.nstcomm = in.int32();
    p.comm_mode = in.choice("comm-mode", comm_modes);
    for (int* value : {&p.nstcgsteep, &p.nbfgscorr, &p.nstlog, &p.nstxout, &p.nstvout, &p.nstfout, &p.nstenergy,
                       &p.nstxout_compressed}) {
        *value = in.int32();
    }
    p.tinit = in.real64();
    p.dt = in.real64();
    p.compressed_x_precision = in.setting();
}

void read_non_bonded(TprStream& in, Parameters& p) {
    p.verlet_buffer_tolerance = in.setting();
    if (in.has(TprVersion::pressure_tolerance)) {
        p.verlet_buffer_pressure_tolerance = in.setting();
    }
    p.rlist = in.setting();
    in.skip("i");
    p.coulombtype = in.choice("coulombtype", coulomb_types);
    p.coulomb_modifier = in.choice("coulomb-modifier", modifiers);
    in.skip("r");
    p.rcoulomb = in.setting();
    p.vdwtype = in.choice("vdwtype", vdw_types);
    p.vdw_modifier = in.choice("vdw-modifier", modifiers);
    p.rvdw_switch = in.setting();
    p.rvdw = in.setting();
    p.dispcorr = in.choice("DispCorr", dispersion_corrections);
    p.epsilon_r = in.setting();
    p.epsilon_rf = in.setting();
    in.skip("r");
    p.fourierspacing = in.setting();
    p.fourier_grid = {in.int32(), in.int32(), in.int32()};
    p.pme_order = in.int32();
    p.ewald_rtol = in.setting();
    p.ewald_rtol_lj = in.setting();
    p.ewald_3dc = in.choice("ewald-geometry", ewald_geometries);
    p.epsilon_surface = in.setting();
    p.lj_pme_lorentz_berthelot = in.choice("lj-pme-comb-rule", lj_pme_rules);
}

Matrix read_matrix(TprStream& in) {
    Matrix matrix;
    for (Vec3d& row : matrix) {
        row = {in.setting(), in.setting(), in.setting()};
    }
    return matrix;
}

void read_coupling(TprStream& in, TprSettings& settings) {
    Parameters& p = settings.parameters;
    p.continuation = in.flag();
    p.tcoupl = in.choice("tcoupl", thermostats);
    p.print_nose_hoover_chain_variables = in.flag();
    p.nsttcouple = in.int32();
    p.pcoupl = in.choice("pcoupl", barostats);
    p.pcoupltype = in.choice("pcoupltype", pressure_couplings);
    p.nstpcouple = in.int32();
    p.tau_p = in.setting();
    p.ref_p = read_matrix(in);
    p.compressibility = read_matrix(in);
    settings.refcoord_scaling = in.choice("refcoord-scaling", reference_scalings);
    settings.restraint_centres = in.vectors(in.has(TprVersion::several_restraint_centres) ? in.int32() : 1);
    in.skip("rrr", settings.restraint_centres.size());
    p.shake_tol = in.setting();
}

void skip_free_energy(TprStream& in) {
    constexpr std::size_t lambda_kinds = 7;
    in.refuse_if(in.int32() != 0, "a free-energy calculation (free-energy)");
    in.skip("idd");
    const std::size_t states = in.count(8);
    for (std::size_t kind = 0; states > 0 && kind < lambda_kinds; ++kind) {
        in.skip("d", states);
        in.skip("b", lambda_kinds);
    }
    in.skip("rirrbiiiidi");
    in.skip(in.has(TprVersion::gapsys_soft_core) ? "irrri" : "i");
    if (in.refuse_if(in.flag(), "simulated tempering")) {
        in.skip("irr");
        in.skip("r", states);
    }
    if (in.refuse_if(in.flag(), "an expanded ensemble")) {
        in.skip("r", states);
        in.skip(states > 0 && !in.has(TprVersion::histogram_counts) ? "b" : "");
        in.skip("iiiiiiirbiiirrrbiiiirr");
        in.skip("rr", in.has(TprVersion::histogram_counts) ? states : 0);
    }
}

void read_solvers(TprStream& in, Parameters& p) {
    in.refuse_if(in.int32() != 0, "restraining distances (disre)");
    in.skip("ibrrirri");
    p.emstep = in.setting();
    p.emtol = in.setting();
    in.skip("bir");
    p.uses_shake = in.choice("constraint-algorithm", constraint_algorithms);
    p.lincs_order = in.int32();
    p.lincs_warnangle = in.setting();
    p.lincs_iter = in.int32();
    p.bd_fric = in.setting();
    p.ld_seed = in.int64();
    in.refuse_if(read_matrix(in) != Matrix{}, "deforming the box (deform)");
    in.refuse_if(in.real() != 0, "cosine acceleration (cos-acceleration)");
    in.skip("iiiirrrr");
}

void skip_pulling(TprStream& in) {
    constexpr int external_potential = 5;
    const std::size_t group_count = in.count(12), coordinate_count = in.count(12);
    in.skip("rrbbbiib");
    for (std::size_t group = 0; group < group_count; ++group) {
        in.skip("i", in.count(4));
        in.skip("r", in.count(4));
        in.skip("i");
    }
    for (std::size_t coordinate = 0; coordinate < coordinate_count; ++coordinate) {
        in.skip(in.int32() == external_potential ? "si" : "i");
        in.skip("i", in.count(4) + 3);
        in.skip(in.has(TprVersion::pull_expression) ? "s" : "");
        in.skip("rrrrrrbrrrr");
    }
    in.skip("bb");
}

void skip_rotation(TprStream& in) {
    const std::size_t group_count = in.count(12);
    in.skip("ii");
    for (std::size_t group = 0; group < group_count; ++group) {
        in.skip("ii");
        in.skip("irrr", in.count(16));
        in.skip("rrrrrrrrrrriir");
    }
}

void read_group_settings(TprStream& in, Parameters& p) {
    p.temperature_groups.resize(in.count(20));
    p.nh_chain_length = in.int32();
    const bool has_acceleration = !in.has(TprVersion::no_acceleration) || in.has(TprVersion::acceleration_again);
    const std::size_t accelerated = has_acceleration ? in.count(12) : 0;
    p.freezedim.resize(in.count(12));
    const std::size_t energy_groups = in.count(4);
    for (const auto member :
         {&TemperatureGroup::degrees_of_freedom, &TemperatureGroup::ref_t, &TemperatureGroup::tau_t}) {
        for (TemperatureGroup& group : p.temperature_groups) {
            group.*member = in.setting();
        }
    }
    for (std::array<bool, 3>& frozen : p.freezedim) {
        frozen = {in.int32() != 0, in.int32() != 0, in.int32() != 0};
    }
    for (std::size_t group = 0; group < accelerated; ++group) {
        in.refuse_if(in.vector() != Vec3d{}, "constant acceleration (accelerate)");
    }
    for (std::size_t pair = 0; pair < energy_groups * energy_groups; ++pair) {
        in.refuse_if(in.int32() != 0, "excluding or tabulating pairs of energy groups");
    }
    for (TemperatureGroup& group : p.temperature_groups) {
        group.annealing = in.choice("annealing", annealings);
    }
    std::vector<std::size_t> point_counts(p.temperature_groups.size());
    std::ranges::generate(point_counts, [&] { return in.count(8); });
    for (std::size_t group = 0; group < point_counts.size(); ++group) {
        for (const auto member : {&TemperatureGroup::annealing_time, &TemperatureGroup::annealing_temp}) {
            std::generate_n(std::back_inserter(p.temperature_groups[group].*member), point_counts[group],
                            [&] { return in.setting(); });
        }
    }
}

/// The numbers and flags of a tree of named values, by the names on their way, as in "/applied-forces/colvars/active".
using Leaves = std::map<std::string, double>;

void read_branch(TprStream& in, char tag, const std::string& path, Leaves& leaves) {
    constexpr std::size_t longest_path = 400;
    if (path.size() > longest_path) {
        TprStream::fail_damaged("its settings are nested too deeply");
    }
    if (tag == 'O' || tag == 'A') {
        for (std::size_t count = in.count(1); count > 0; --count) {
            const std::string_view name = tag == 'O' ? in.text() : "";
            read_branch(in, in.bytes(1)[0], fmt::format("{}/{}", path, name), leaves);
        }
    } else if (tag == 'f' || tag == 'd' || tag == 'b') {
        leaves[path] = tag == 'f' ? in.float32() : tag == 'd' ? in.float64() : static_cast<double>(in.flag());
    } else if (tag == 's') {
        leaves[path] = in.text() == "inactive" ? 0 : 1;
    } else if (tag == 'i' || tag == 'l' || tag == 'c' || tag == 'u') {
        in.bytes(tag == 'i' ? 4 : tag == 'l' ? 8 : 1);
    } else {
        TprStream::fail_damaged("a setting is of no known type");
    }
}

void read_modules(TprStream& in, Parameters& p) {
    Leaves leaves;
    read_branch(in, 'O', "", leaves);
    for (const auto& [path, value] : leaves) {
        if (path.ends_with("/active") || path.ends_with("/backend")) {
            const std::string module = path.substr(0, path.rfind('/'));
            in.refuse_if(value != 0, fmt::format("the module {}", module.substr(module.rfind('/') + 1)));
        }
    }
    for (int axis = 0; axis < 3; ++axis) {
        const std::string field = fmt::format("/applied-forces/electric-field/{}/", "xyz"[axis]);
        p.electric_field[axis] = leaves[field + "E0"];
        in.refuse_if(leaves[field + "E0"] != 0 && (leaves[field + "omega"] != 0 || leaves[field + "sigma"] != 0),
                     "an electric field that changes with time");
    }
}

}  // namespace

std::optional<TprSettings> read_tpr_settings(TprStream& stream) {
    TprSettings settings;
    Parameters& parameters = settings.parameters;
    read_run_control(stream, parameters);
    read_non_bonded(stream, parameters);
    read_coupling(stream, settings);
    skip_free_energy(stream);
    read_solvers(stream, parameters);
    if (stream.refuse_if(stream.flag(), "the pull code (pull)")) {
        skip_pulling(stream);
    }
    if (stream.refuse_if(stream.flag(), "the accelerated weight histogram method (awh)")) {
        return std::nullopt;
    }
    if (stream.refuse_if(stream.flag(), "enforced rotation (rotation)")) {
        skip_rotation(stream);
    }
    if (const bool is_interactive = stream.flag(); is_interactive) {
        stream.skip("i", stream.count(4));
    }
    read_group_settings(stream, parameters);
    stream.refuse_if(stream.int32() != 0, "a wall (nwall)");
    stream.skip("iriirrr");
    if (stream.refuse_if(stream.int32() != 0, "swapping ions (swapcoords)") ||
        stream.refuse_if(stream.flag(), "QM/MM")) {
        return std::nullopt;
    }
    stream.skip("iri");
    read_modules(stream, parameters);
    if (!stream.has(TprVersion::ensemble_temperature)) {
        parameters.ensemble_temperature = common_temperature(parameters);
    }
    return settings;
}

}  // namespace brisk::gromacs
