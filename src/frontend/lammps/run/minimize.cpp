// The commands minimize, min_style and min_modify.

#include "frontend/lammps/run/minimize.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/lammps/arguments.h"
#include "frontend/lammps/command.h"
#include "frontend/lammps/fix/fix.h"
#include "frontend/lammps/output/thermo.h"
#include "frontend/lammps/run/run_summary.h"
#include "frontend/lammps/run/runner.h"
#include "frontend/lammps/script/console.h"

namespace brisk::lammps {
namespace {

template <class Value>
struct MinimiserWord {
    std::string_view name;
    Value value;
};

constexpr MinimiserWord<Minimisation::Method> min_styles[] = {{"cg", Minimisation::Method::backtracking_gradients},
                                                              {"sd", Minimisation::Method::backtracking_descent},
                                                              {"fire", Minimisation::Method::fire},
                                                              {"quickmin", Minimisation::Method::quick_min}};
constexpr MinimiserWord<Minimisation::Line> line_searches[] = {{"backtrack", Minimisation::Line::halving},
                                                               {"quadratic", Minimisation::Line::halving_and_secant},
                                                               {"forcezero", Minimisation::Line::zero_slope}};
constexpr MinimiserWord<Minimisation::Norm> force_norms[] = {
    {"two", Minimisation::Norm::all}, {"max", Minimisation::Norm::atom}, {"inf", Minimisation::Norm::component}};
constexpr MinimiserWord<FireSettings::Integrator> fire_integrators[] = {
    {"eulerimplicit", FireSettings::Integrator::implicit_euler},
    {"eulerexplicit", FireSettings::Integrator::explicit_euler},
    {"verlet", FireSettings::Integrator::verlet},
    {"leapfrog", FireSettings::Integrator::leapfrog}};

Minimisation& minimiser_of(Job& job) {
    if (!job.runner.minimiser) {
        job.runner.minimiser = std::make_shared<Minimisation>(
            Minimisation{.method = min_styles[0].value, .longest_step = 0.1, .shows_early_end = true});
    }
    return *job.runner.minimiser;
}

void min_style(Job& job, Words& words) {
    job.world.require_box();
    const Minimisation::Method method = take_style<min_styles>(words, "style").value;
    job.runner.minimiser.reset();  // As in LAMMPS, this undoes min_modify.
    minimiser_of(job).method = method;
}

void take_fire_setting(FireSettings& fire, std::string_view keyword, Words& words) {
    if (keyword == "integrator") {
        fire.integrator = words.entry("integrator", fire_integrators).value;
    } else if (keyword == "delaystep" || keyword == "vdfmax") {
        (keyword == "vdfmax" ? fire.most_uphill : fire.delay) = words.integer("the number of steps", 0);
    } else if (keyword == "tmax" || keyword == "tmin") {
        (keyword == "tmax" ? fire.longest_time : fire.shortest_time) = words.non_negative("the factor");
    } else if (keyword == "dtgrow") {
        fire.time_growth = words.positive("the factor");
    } else if (keyword == "dtshrink") {
        fire.time_shrinkage = take_fraction(words, "the factor");
    } else if (keyword == "alpha0" || keyword == "alphashrink") {
        (keyword == "alpha0" ? fire.first_mixing : fire.mixing_shrinkage) = take_fraction(words, "the factor");
    } else {
        (keyword == "abcfire"        ? fire.corrects_bias
         : keyword == "halfstepback" ? fire.steps_back
                                     : fire.delays_first_slowing) = words.yes_no(keyword);
    }
}

void min_modify(Job& job, Words& words) {
    Minimisation& settings = minimiser_of(job);
    do {
        const std::string_view keyword = words.choice(
            "keyword", {"dmax", "line", "norm", "integrator", "abcfire", "tmax", "tmin", "delaystep", "dtgrow",
                        "dtshrink", "alpha0", "alphashrink", "halfstepback", "initialdelay", "vdfmax"});
        if (keyword == "dmax") {
            settings.longest_step = words.positive("the longest move");
        } else if (keyword == "line") {
            settings.line = words.entry("line search", line_searches).value;
        } else if (keyword == "norm") {
            settings.norm = words.entry("norm", force_norms).value;
        } else {
            take_fire_setting(settings.fire, keyword, words);
        }
    } while (!words.done());
}

BoxRelaxation* find_box_relaxation(const Job& job, const Minimisation& settings) {
    BoxRelaxation* found = nullptr;
    for (const std::shared_ptr<Fix>& fix : job.fixes) {
        if (auto* relaxation = dynamic_cast<BoxRelaxation*>(fix.get())) {
            if (!settings.backtracks()) {
                throw Error(fmt::format("fix {}: box/relax needs min_style cg or sd", fix->id));
            }
            if (std::exchange(found, relaxation) != nullptr) {
                throw Error(fmt::format("fix {}: only one box/relax is supported; give all pressures in it", fix->id));
            }
        }
    }
    return found;
}

std::string_view stopping_criterion(MinimisationReport::End end) {
    using enum MinimisationReport::End;
    switch (end) {
        case small_forces:
            return "force tolerance";
        case small_energy_change:
            return "energy tolerance";
        case stalled:
            return "linesearch alpha is zero";
        case no_way_down:
            return "search direction is not downhill";
        case no_curvature:
            return "quadratic factors are zero";
        case kept_climbing:
            return "max iterations with v.f negative";
        case out_of_iterations:
            return "max iterations";
        case out_of_evaluations:
            return "max force evaluations";
        case stopped:
            break;
    }
    return "walltime limit reached";
}

/// LAMMPS does not count the first evaluation.
std::string minimisation_stats(const MinimisationReport& report, double energy_unit) {
    const ForceSummary &first = report.first_forces, &last = report.forces;
    return fmt::format(
        "Minimization stats:\n  Stopping criterion = {}\n  Energy initial, next-to-last, final = \n"
        "    {:18.15g} {:18.15g} {:18.15g}\n  Force two-norm initial, final = {:.8g} {:.8g}\n"
        "  Force max component initial, final = {:.8g} {:.8g}\n"
        "  Final line search alpha, max atom move = {:.8g} {:.8g}\n  Iterations, force evaluations = {} {}\n\n",
        stopping_criterion(report.end), report.first_energy / energy_unit, report.previous_energy / energy_unit,
        report.last_energy / energy_unit, first.norm, last.norm, first.largest_component, last.largest_component,
        report.last_multiple, report.last_multiple * last.largest_component, report.iterations, report.evaluations - 1);
}

void minimize(Job& job, Words& words) {
    const World& world = job.world;
    world.require_box();
    Minimisation settings = minimiser_of(job);
    settings.energy_change = words.non_negative("the energy tolerance");
    settings.force_norm = words.non_negative("the force tolerance");
    settings.most_iterations = words.integer("the most iterations", 0, Clock::last_step - world.clock.step);
    const std::int64_t most_evaluations = words.integer("the most force evaluations", 0, Clock::last_step);
    words.finish();
    if (job.runner.is_halted) {
        return;
    }
    if (settings.backtracks()) {
        settings.most_evaluations = most_evaluations + 1;
    } else if (!(world.clock.time_step > 0)) {
        throw Error("this min_style needs a time step above zero");
    }
    const bool is_per_atom = job.thermo.normalizes.value_or(world.units.is_reduced());
    const double energy_unit = is_per_atom ? static_cast<double>(std::max<std::size_t>(world.atoms.size(), 1)) : 1;
    settings.negligible_energy = 1e-8 * energy_unit;
    settings.time_step = world.clock.time_step;
    settings.box = find_box_relaxation(job, settings);

    const auto* style = std::ranges::find(min_styles, settings.method, &MinimiserWord<Minimisation::Method>::value);
    const MinimisationReport report = run_minimiser(job, settings, style->name);
    job.console.write(
        loop_time_line(world, report.iterations, {.loop_seconds = report.seconds, .threads = report.threads}) +
        minimisation_stats(report, energy_unit));
    job.console.flush();
}

}  // namespace

void carry_over(const MinimisationReport& earlier, MinimisationReport& later) {
    later.iterations += earlier.iterations;
    later.evaluations += earlier.evaluations - 1;
    later.seconds += earlier.seconds;
    later.first_energy = earlier.first_energy;
    later.first_forces = earlier.first_forces;
}

CommandTable minimize_commands() {
    return {{"min_modify", min_modify}, {"min_style", min_style, {1, names_in<min_styles>}}, {"minimize", minimize}};
}

}  // namespace brisk::lammps
