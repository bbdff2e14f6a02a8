#include "frontend/gromacs/output/run_summary.h"

#include <fmt/format.h>

#include <numeric>

#include "frontend/gromacs/input/choices.h"

namespace brisk::gromacs {
namespace {

class SettingsList {
public:
    template <class... Values>
    void add(std::string_view key, const Values&... values) {
        text += fmt::format("   {:<32} =", key);
        ((text += ' ' + spelled(values)), ...);
        text += '\n';
    }

    template <class Value, class Choices>
    void choice(std::string_view key, Value value, const Choices& choices) {
        add(key, name_of(value, choices));
    }

    std::string text;

private:
    template <class Value>
    static std::string spelled(const Value& value) {
        return fmt::to_string(value);
    }
    static std::string spelled(double value) { return fmt::format("{:.7g}", value); }
    static std::string spelled(bool value) { return value ? "yes" : "no"; }
    static std::string spelled(const Matrix& m) {
        return fmt::format("{:g} {:g} {:g} {:g} {:g} {:g}", m[0].x, m[1].y, m[2].z, m[0].y, m[0].z, m[1].z);
    }
};

void list_control(const Parameters& p, SettingsList& list) {
    list.choice("integrator", p.integrator, integrators);
    list.add("nsteps", p.nsteps);
    if (is_minimiser(p.integrator)) {
        list.add("emtol", p.emtol);
        list.add("emstep", p.emstep);
    } else {
        list.add("dt", p.dt);
        list.add("tinit", p.tinit);
        list.add("init-step", p.init_step);
        list.add("ld-seed", p.ld_seed);
        list.add("nstcomm", p.nstcomm);
        list.add("nstcalcenergy", p.nstcalcenergy);
        list.add("nstenergy", p.nstenergy);
        list.add("nstxout-compressed", p.nstxout_compressed);
        list.add("nstvout", p.nstvout);
        list.add("verlet-buffer-tolerance", p.verlet_buffer_tolerance);
        list.add("verlet-buffer-pressure-tolerance", p.verlet_buffer_pressure_tolerance);
    }
    list.add("nstxout", p.nstxout);
    list.add("nstfout", p.nstfout);
    list.add("nstlog", p.nstlog);
    list.add("continuation", p.continuation);
}

void list_interactions(const Parameters& p, SettingsList& list) {
    list.choice("pbc", p.pbc, boundaries);
    list.choice("coulombtype", p.coulombtype, coulomb_types);
    list.choice("coulomb-modifier", p.coulomb_modifier, modifiers);
    list.add("rcoulomb", p.rcoulomb);
    list.add("epsilon-r", p.epsilon_r);
    list.add("epsilon-rf", p.epsilon_rf);
    list.choice("vdwtype", p.vdwtype, vdw_types);
    list.choice("vdw-modifier", p.vdw_modifier, modifiers);
    list.add("rvdw-switch", p.rvdw_switch);
    list.add("rvdw", p.rvdw);
    list.choice("DispCorr", p.dispcorr, dispersion_corrections);
    if (has_ewald_sum(p) || p.vdwtype == VdwType::pme) {
        list.add("fourier-nx, -ny, -nz", p.fourier_grid.x, p.fourier_grid.y, p.fourier_grid.z);
        list.add("pme-order", p.pme_order);
        list.add("ewald-rtol", p.ewald_rtol);
        list.add("ewald-rtol-lj", p.ewald_rtol_lj);
        list.choice("ewald-geometry", p.ewald_3dc, ewald_geometries);
    }
    if (p.electric_field != Vec3d{}) {
        list.add("electric-field-x, -y, -z", p.electric_field.x, p.electric_field.y, p.electric_field.z);
    }
}

void list_couplings(const RunInput& input, SettingsList& list) {
    const Parameters& p = input.parameters;
    list.choice("tcoupl", p.tcoupl, thermostats);
    list.add("nsttcouple", p.nsttcouple);
    for (std::size_t index = 0; index < p.temperature_groups.size(); ++index) {
        const TemperatureGroup& group = p.temperature_groups[index];
        list.add("tc-grps", input.groups.temperature.names[index]);
        list.add("   nrdf", group.degrees_of_freedom);
        list.add("   ref-t", group.ref_t);
        list.add("   tau-t", group.tau_t);
        list.choice("   annealing", group.annealing, annealings);
    }
    list.choice("pcoupl", p.pcoupl, barostats);
    if (p.pcoupl != Barostat::no) {
        list.choice("pcoupltype", p.pcoupltype, pressure_couplings);
        list.add("nstpcouple", p.nstpcouple);
        list.add("tau-p", p.tau_p);
        list.add("ref-p", p.ref_p);
        list.add("compressibility", p.compressibility);
    }
}

}  // namespace

std::string describe_settings(const RunInput& input, const Model& model) {
    SettingsList list;
    list_control(input.parameters, list);
    list_interactions(input.parameters, list);
    if (!is_minimiser(input.parameters.integrator)) {
        list_couplings(input, list);
    }
    const System& system = model.system;
    return fmt::format(
        "Input Parameters:\n{}\nThere are: {} Atoms\nThe number of constraints is {}\nSystem total charge: {:.3f}\n",
        list.text, system.atom_count(), system.constraints.size(),
        std::accumulate(system.charges.begin(), system.charges.end(), 1e-6));  // Not -0.000.
}

double nanoseconds_per_day(const Protocol& protocol, double steps_per_second) {
    return steps_per_second * protocol.time_step * 86400 / 1000;
}

std::string time_accounting(const RunReport& report) {
    const BackendStatistics& statistics = report.statistics;
    std::string text;
    if (report.timed_steps > 0) {
        const auto row = [&](std::string_view name, double seconds) {
            return fmt::format(" {:<22}{:14.3f}{:12.2f}{:8.1f}\n", name, seconds,
                               1e6 * seconds / static_cast<double>(report.timed_steps),
                               100 * seconds / report.loop_seconds);
        };
        text = fmt::format("      T I M E   A C C O U N T I N G   of {} steps\n\n {:<22}{:>14}{:>12}{:>8}\n{:-<57}\n",
                           report.timed_steps, "Activity", "Wall time (s)", "us/step", "%", "");
        for (const StageTime& stage : statistics.stages) {
            text += row(stage.name, stage.seconds);
        }
        text += fmt::format("{:-<57}\n{}\n", "", row("Total", report.loop_seconds));
    }
    text += fmt::format("Set-up of the back end: {:.3f} s\nPair lists: {} builds, buffer {:.3f} nm\n",
                        report.setup_seconds, statistics.list_builds, statistics.skin);
    if (statistics.device_bytes > 0) {
        text += fmt::format("Device memory: {:.1f} MiB\n", static_cast<double>(statistics.device_bytes) / (1 << 20));
    }
    if (const auto steps = static_cast<double>(report.timed_steps); statistics.messages_sent > 0 && steps > 0) {
        text += fmt::format("Sent by the first rank: {:.0f} bytes in {:.1f} messages a step\n",
                            statistics.bytes_sent / steps, statistics.messages_sent / steps);
    }
    if (report.audited_pairs > 0) {
        text += fmt::format("Audited pairs: {}, none missed\n", report.audited_pairs);
    }
    return text + '\n';
}

std::string performance(const RunReport& report, const Model& model) {
    if (report.timed_steps == 0) {
        return {};
    }
    const double rate = static_cast<double>(report.timed_steps) / report.loop_seconds;
    const double per_day = nanoseconds_per_day(model.protocol, rate);
    return fmt::format(
        "               Core t (s)   Wall t (s)        (%)\n"
        "       Time: {:12.3f} {:12.3f} {:10.1f}\n"
        "                 (ns/day)    (hour/ns)    (ms/step)  (Matom*steps/s)\n"
        "Performance: {:12.3f} {:12.3f} {:12.3f} {:16.3f}\n",
        report.threads * report.loop_seconds, report.loop_seconds, 100.0 * report.threads, per_day, 24 / per_day,
        1000 / rate, rate * static_cast<double>(model.system.atom_count()) / 1e6);
}

}  // namespace brisk::gromacs
