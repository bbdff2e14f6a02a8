#include <fmt/core.h>

#include <cmath>

#include "frontend/gromacs/output/energy_output.h"
#include "frontend/gromacs/output/schedule.h"
#include "frontend/gromacs/output/trajectory_output.h"
#include "frontend/gromacs/run/job.h"

namespace brisk::gromacs {
namespace {

using End = MinimisationReport::End;
using Method = Minimisation::Method;

Minimisation settings_of(const Parameters& parameters, const Protocol& protocol) {
    return {.method = parameters.integrator == Integrator::steep ? Method::steepest_descent
                      : parameters.integrator == Integrator::cg  ? Method::conjugate_gradients
                                                                 : Method::lbfgs,
            .most_iterations = protocol.steps,
            .largest_force = parameters.emtol,
            .first_step = parameters.emstep,
            .memory = parameters.nbfgscorr,
            .frozen = protocol.frozen};
}

std::string_view name_of(Method method) {
    return method == Method::steepest_descent      ? "Steepest Descents"
           : method == Method::conjugate_gradients ? "Polak-Ribiere Conjugate Gradients"
                                                   : "Low-Memory BFGS Minimizer";
}

double force_per_atom(const ForceSummary& forces, const System& system) {
    return forces.norm / std::sqrt(static_cast<double>(system.atom_count()));
}

std::string progress_line(const Iteration& iteration, Method method, const System& system) {
    const double energy = iteration.totals.potential_energy();
    const ForceSummary& forces = iteration.forces;
    if (method == Method::steepest_descent) {
        return fmt::format("Step={:5}, Dmax= {:6.1e} nm, Epot= {:12.5e} Fmax= {:11.5e}, atom= {}\n", iteration.number,
                           iteration.step, energy, forces.largest, forces.atom + 1);
    }
    return fmt::format("Step {}, Epot={:12.6e}, Fnorm={:9.3e}, Fmax={:9.3e} (atom {})\n", iteration.number, energy,
                       force_per_atom(forces, system), forces.largest, forces.atom + 1);
}

std::string conclusion(const MinimisationReport& report, const Minimisation& settings, const System& system) {
    const std::int64_t steps = report.iterations + 1;  // The start counts.
    const double goal = settings.largest_force;
    const std::string outcome =
        report.end == End::small_forces ? fmt::format("converged to Fmax < {:g} in {} steps", goal, steps)
        : report.end == End::stalled
            ? fmt::format("converged to machine precision in {} steps,\nbut did not reach the requested Fmax < {:g}.",
                          steps, goal)
            : fmt::format("did not converge to Fmax < {:g} in {} steps.", goal, steps);
    return fmt::format(
        "\n{} {}\nPotential Energy  = {:14.7e}\nMaximum force     = {:14.7e} on atom {}\nNorm of force     = "
        "{:14.7e}\n\n"
        "Performed {} energy evaluations in {:.3f} s.\n",
        name_of(settings.method), outcome, report.last_frame.totals.potential_energy(), report.forces.largest,
        report.forces.atom + 1, force_per_atom(report.forces, system), report.evaluations, report.seconds);
}

}  // namespace

void run_minimisation(const Job& job) {
    const Parameters& parameters = job.input.parameters;
    Model& model = job.model;
    const Minimisation settings = settings_of(parameters, model.protocol);
    EnergyOutput energies({job.options.outputs.energies}, job.real_size(), job.input, model, RunKind::minimisation,
                          job.log);
    FullTrajectory trajectory({job.options.outputs.trajectory}, job.real_size(), parameters, model);

    const auto start = [&](const std::string& choice) {
        job.announce_hardware(choice);
        job.log.announce(fmt::format("{}:\n   Tolerance (Fmax)   = {:12.5e}\n   Number of steps    = {:12}\n",
                                     name_of(settings.method), parameters.emtol, parameters.nsteps));
    };
    const auto record = [&](const Iteration& iteration) {
        if (!iteration.accepted) {
            return;
        }
        const bool is_logged =
            settings.method == Method::steepest_descent || is_due(iteration.number, parameters.nstlog);
        energies.record({.state = {.step = iteration.number, .box = model.state.box}, .totals = iteration.totals},
                        static_cast<double>(iteration.number), is_logged);
        if (job.options.is_verbose) {
            show(progress_line(iteration, settings.method, model.system));
        }
    };
    MinimisationReport report = job.simulation.minimise(model.system, model.state, settings, trajectory.observers(),
                                                        {start, record, [&] { return job.stop.is_met(); }});

    const Fields written = trajectory.due_at(model.state.step);
    report.last_frame.state = model.state;
    trajectory.write(report.last_frame, static_cast<double>(model.state.step),
                     {.positions = !written.positions, .forces = !written.forces && parameters.nstfout > 0});
    trajectory.close();
    energies.close();
    model.state.velocities.clear();
    job.write_last_configuration(report.end != End::stopped);
    job.log.announce(conclusion(report, settings, model.system));
}

}  // namespace brisk::gromacs
