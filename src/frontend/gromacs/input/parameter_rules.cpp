#include "frontend/gromacs/input/parameter_rules.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace brisk::gromacs {
namespace {

constexpr int usual_interval = 100;

/// The largest divisor of the usual interval that fits `samples` times into a coupling time.
int coupling_interval(double tau, double dt, int samples) {
    const double fitting = dt > 0 ? tau / (dt * samples) + 0.001 : 1;
    int interval = static_cast<int>(std::clamp<double>(fitting, 1, usual_interval));
    while (usual_interval % interval != 0) {
        --interval;
    }
    return interval;
}

// A first-order coupling is resolved by five samples in its time constant; an oscillating one needs twenty.

int samples_needed(Thermostat thermostat) {
    return thermostat == Thermostat::nose_hoover                                        ? 20
           : thermostat == Thermostat::berendsen || thermostat == Thermostat::v_rescale ? 5
                                                                                        : 1;
}

int samples_needed(Barostat barostat) {
    return barostat == Barostat::parrinello_rahman || barostat == Barostat::mttk ? 20 : 5;
}

/// Left to itself, GROMACS samples the pressure more often than it must.
int samples_chosen(Barostat barostat) { return samples_needed(barostat) == 20 ? 200 : 25; }

double shortest_tau_t(const Parameters& p) {
    double shortest = std::numeric_limits<double>::infinity();
    for (const TemperatureGroup& group : p.temperature_groups) {
        shortest = group.tau_t > 0 ? std::min(shortest, group.tau_t) : shortest;
    }
    return shortest;
}

void derive_energy_intervals(Parameters& p, const KeyPlaces& places, Problems& problems) {
    p.nstcalcenergy = p.nstcalcenergy < 0 ? usual_interval : p.nstcalcenergy;
    p.nstcalcenergy = p.nstenergy > 0 ? std::min(p.nstcalcenergy, p.nstenergy) : p.nstcalcenergy;
    if (p.nstcalcenergy > 0 && p.nstenergy > 0 && p.nstenergy % p.nstcalcenergy != 0) {
        const int most = std::numeric_limits<int>::max() / p.nstcalcenergy;
        p.nstenergy = std::min(p.nstenergy / p.nstcalcenergy + 1, most) * p.nstcalcenergy;
        problems.add(Severity::warning, places.of("nstenergy"),
                     fmt::format("nstenergy must be a multiple of nstcalcenergy, and becomes {}", p.nstenergy));
    }
}

/// The size that GROMACS picks: the accuracy that the input asks for is that of this very mesh.
int mesh_size(int least) {
    for (const int size : {6, 8, 10, 12, 14, 16, 20, 24, 25, 28, 32, 36, 40, 42, 44}) {
        if (size >= least) {
            return size;
        }
    }
    for (int scale = 1;; scale *= 2) {
        for (const int base : {48, 50, 52, 54, 56, 60, 64, 70, 72, 75, 80, 81, 84}) {
            if (scale * base >= least && scale * base % 4 == 0) {
                return scale * base;
            }
        }
    }
}

class Checker {
public:
    Checker(const Parameters& parameters, const KeyPlaces& places, Problems& problems)
        : p_(parameters), places_(places), problems_(problems) {}

    void run_control() const {
        require(is_minimiser(p_.integrator) || p_.dt > 0, "dt", "must be above zero");
        require(p_.nsteps >= -1, "nsteps", "must be at least 0, or -1 for no limit");
        require(p_.init_step >= 0, "init-step", "cannot be negative");
        const std::pair<std::string_view, int> intervals[] = {
            {"nstxout", p_.nstxout},    {"nstvout", p_.nstvout}, {"nstfout", p_.nstfout},
            {"nstlog", p_.nstlog},      {"nstcomm", p_.nstcomm}, {"nstxout-compressed", p_.nstxout_compressed},
            {"nstenergy", p_.nstenergy}};
        for (const auto& [key, interval] : intervals) {
            require(interval >= 0, key, "cannot be negative");
        }
        require(p_.nstxout_compressed == 0 || p_.compressed_x_precision > 0, "compressed-x-precision",
                "must be above zero");
        require(!is_minimiser(p_.integrator) || p_.emstep > 0, "emstep", "must be above zero");
        require(p_.integrator != Integrator::l_bfgs || p_.nbfgscorr > 0, "nbfgscorr", "must be above zero");
        require(!p_.uses_shake || p_.shake_tol > 0, "shake-tol", "must be above zero");
    }

    void cut_offs() const {
        require(p_.nstlist > 0, "nstlist", "must be above zero");
        require(p_.rcoulomb > 0, "rcoulomb", "must be above zero");
        require(p_.rvdw > 0, "rvdw", "must be above zero");
        require(p_.rcoulomb == p_.rvdw || (has_ewald_sum(p_) && p_.rcoulomb > p_.rvdw), "rcoulomb",
                fmt::format("must equal rvdw, which is {:g}; with PME or Ewald it may also be longer", p_.rvdw));
        if (p_.verlet_buffer_tolerance <= 0) {
            require(p_.verlet_buffer_tolerance < 0, "verlet-buffer-tolerance",
                    "must be above zero, or -1 to use rlist");
            require(p_.rlist >= std::max(p_.rcoulomb, p_.rvdw), "rlist", "cannot be shorter than the cut-offs");
        }
        require(!is_switch(p_.coulomb_modifier), "coulomb-modifier", "must be Potential-shift or None");
        if (is_switch(p_.vdw_modifier)) {
            require(p_.vdwtype != VdwType::pme, "vdw-modifier", "must be Potential-shift or None with vdwtype = PME");
            require(p_.rvdw_switch >= 0 && p_.rvdw_switch < p_.rvdw, "rvdw-switch", "must be from 0 to below rvdw");
        }
    }

    void electrostatics() const {
        require(p_.epsilon_r >= 0, "epsilon-r", "cannot be negative");
        if (p_.coulombtype == CoulombType::reaction_field) {
            require(p_.epsilon_rf == 0 || (p_.epsilon_rf >= p_.epsilon_r && p_.epsilon_r != 0), "epsilon-rf",
                    "must be at least epsilon-r, or 0 for infinity");
        }
        if (has_ewald_sum(p_) || p_.vdwtype == VdwType::pme) {
            require(p_.pbc != Pbc::no, "pbc", "cannot be \"no\" with PME or Ewald");
            require(p_.coulombtype == CoulombType::ewald || (p_.pme_order >= 3 && p_.pme_order <= 12), "pme-order",
                    "must be from 3 to 12");
        }
        require(!has_ewald_sum(p_) || (p_.ewald_rtol > 0 && p_.ewald_rtol < 1), "ewald-rtol",
                "must lie between 0 and 1");
        require(p_.vdwtype != VdwType::pme || (p_.ewald_rtol_lj > 0 && p_.ewald_rtol_lj < 1), "ewald-rtol-lj",
                "must lie between 0 and 1");
    }

    void thermostat() const {
        for (const TemperatureGroup& group : p_.temperature_groups) {
            require(group.ref_t >= 0, "ref-t", "cannot be negative");
            if (group.annealing != Annealing::no) {
                annealing(group);
            }
        }
        if (p_.tcoupl != Thermostat::no) {
            resolves("tau-t", shortest_tau_t(p_), "nsttcouple", p_.nsttcouple,
                     p_.tcoupl == Thermostat::v_rescale ? 0 : samples_needed(p_.tcoupl));
        }
        require(p_.tcoupl != Thermostat::nose_hoover || p_.nh_chain_length > 0, "nh-chain-length",
                "must be at least 1");
        if (p_.tcoupl == Thermostat::berendsen) {
            report(Severity::note, "tcoupl", "= Berendsen does not sample a canonical ensemble; V-rescale does");
        }
    }

    void barostat() const {
        if (p_.pcoupl == Barostat::no) {
            return;
        }
        require(p_.pbc != Pbc::no, "pcoupl", "needs a periodic box");
        require(p_.tau_p > 0, "tau-p", "must be above zero");
        const Matrix& c = p_.compressibility;
        require(std::min({c[0].x, c[1].y, c[2].z}) >= 0, "compressibility", "cannot be negative");
        resolves("tau-p", p_.tau_p, "nstpcouple", p_.nstpcouple, samples_needed(p_.pcoupl));
        require(p_.pcoupl != Barostat::c_rescale || has_reference_temperature(p_) || p_.ensemble_temperature >= 0,
                "pcoupl",
                "= C-rescale needs a temperature: add a thermostat, or state a constant ensemble-temperature");
        if (p_.pcoupl == Barostat::berendsen) {
            report(Severity::note, "pcoupl", "= Berendsen gives wrong volume fluctuations; C-rescale gives right ones");
        }
    }

private:
    static bool is_switch(Modifier modifier) {
        return modifier == Modifier::force_switch || modifier == Modifier::potential_switch;
    }

    void report(Severity severity, std::string_view key, std::string_view text) const {
        problems_.add(severity, places_.of(key), fmt::format("{} {}", key, text));
    }

    void require(bool holds, std::string_view key, std::string_view text) const {
        if (!holds) {
            report(Severity::error, key, text);
        }
    }

    void annealing(const TemperatureGroup& group) const {
        const std::vector<double>& times = group.annealing_time;
        require(times.size() >= 2, "annealing-npoints", "must be at least 2 for a group that is annealed");
        require(times.empty() || times[0] <= p_.tinit + 1e-6 * (1 + std::abs(p_.tinit)), "annealing-time",
                "must start no later than tinit");
        require(std::ranges::is_sorted(times), "annealing-time", "must rise within each group");
        require(std::ranges::all_of(group.annealing_temp, [](double t) { return t >= 0; }), "annealing-temp",
                "cannot be negative");
    }

    void resolves(std::string_view tau_key, double tau, std::string_view interval_key, int interval,
                  int samples) const {
        require(interval > 0, interval_key, "must be above zero, or -1 for an automatic choice");
        if (tau > 0 && tau * 1.00001 < samples * p_.dt * interval) {
            report(Severity::warning, tau_key,
                   fmt::format("should be at least {} times {} * dt, which is {:g} ps", samples, interval_key,
                               interval * p_.dt));
        }
    }

    const Parameters& p_;
    const KeyPlaces& places_;
    Problems& problems_;
};

}  // namespace

double common_temperature(const Parameters& parameters) {
    const std::vector<TemperatureGroup>& groups = parameters.temperature_groups;
    const bool is_common = std::ranges::all_of(groups, [&](const TemperatureGroup& group) {
        return group.annealing == Annealing::no && group.ref_t == groups[0].ref_t;
    });
    return has_reference_temperature(parameters) && is_common && !groups.empty() ? groups[0].ref_t : -1;
}

void derive_intervals(Parameters& parameters, const KeyPlaces& places, Problems& problems) {
    Parameters& p = parameters;
    if (!is_minimiser(p.integrator)) {
        derive_energy_intervals(p, places, problems);
    }
    if (p.comm_mode == CommMode::none || p.nstcomm == 0) {
        p.comm_mode = CommMode::none;
        p.nstcomm = 0;
    }
    if (p.tcoupl != Thermostat::no && p.nsttcouple == -1) {
        p.nsttcouple = coupling_interval(shortest_tau_t(p), p.dt, samples_needed(p.tcoupl));
    }
    if (p.pcoupl != Barostat::no && p.nstpcouple < 0) {
        p.nstpcouple = coupling_interval(p.tau_p, p.dt, samples_chosen(p.pcoupl));
    }
    if (p.verlet_buffer_tolerance < 0) {
        p.verlet_buffer_pressure_tolerance = -1;
    }
    if (p.tcoupl != Thermostat::nose_hoover) {
        p.nh_chain_length = 0;
    } else if (p.integrator == Integrator::md || p.nh_chain_length < 1) {
        p.nh_chain_length = 1;
    }
}

void apply_boundaries(Box& box, Pbc pbc, std::string_view file) {
    box.periodic = {pbc != Pbc::no, pbc != Pbc::no, pbc == Pbc::xyz};
    for (int axis = 0; axis < 3; ++axis) {
        if (box.periodic[axis] && box.lengths[axis] <= 0) {
            throw Error(fmt::format("{}: a periodic system needs a box, but its edge along {} is {:g}", file,
                                    "xyz"[axis], box.lengths[axis]));
        }
    }
}

void derive_fourier_grid(Parameters& parameters, const Box& box, const KeyPlaces& places, Problems& problems) {
    constexpr double most_points = 1 << 16;
    if (!has_ewald_sum(parameters) && parameters.vdwtype != VdwType::pme) {
        return;
    }
    for (int axis = 0; axis < 3; ++axis) {
        if (parameters.fourier_grid[axis] > 0) {
            continue;
        }
        Vec3d unit;
        unit[axis] = 1;
        const double points = std::sqrt(squared_length(box.span(unit))) / parameters.fourierspacing + 0.999;
        if (!(parameters.fourierspacing > 0 && points < most_points)) {
            problems.add(
                Severity::error, places.of("fourierspacing"),
                fmt::format("fourierspacing must be above zero, and give under {} points an edge", most_points));
            return;
        }
        const int order = std::clamp(parameters.pme_order, 3, 12);
        parameters.fourier_grid[axis] = mesh_size(std::max(static_cast<int>(points), 2 * (order - 1)));
    }
}

void check_parameters(const Parameters& parameters, const KeyPlaces& places, Problems& problems) {
    const Checker check(parameters, places, problems);
    check.run_control();
    check.cut_offs();
    check.electrostatics();
    check.thermostat();
    check.barostat();
}

}  // namespace brisk::gromacs
