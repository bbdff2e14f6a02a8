#include "frontend/gromacs/translate/parts.h"
#include "frontend/gromacs/units.h"
#include "plan/site_placement.h"
#include "plan/start_up.h"

namespace brisk::gromacs {
namespace {

State starting_state(RunInput& input, const System& system) {
    const bool is_minimised = is_minimiser(input.parameters.integrator);
    State state{.step = is_minimised ? 0 : input.parameters.init_step,
                .box = input.start.box,
                .positions = std::move(input.start.positions),
                .images = std::vector<Vec3i>(system.atom_count()),
                .velocities = std::move(input.start.velocities)};
    state.velocities.resize(system.atom_count());
    for (std::size_t atom = 0; atom < system.atom_count(); ++atom) {
        if (is_minimised || system.masses[atom] == 0) {
            state.velocities[atom] = {};
        }
    }
    return state;
}

}  // namespace

Model translate(RunInput& input, const ModelOptions& options) {
    const Parameters& parameters = input.parameters;
    Model model{.system = expand_atoms(input)};
    System& system = model.system;
    system.virtual_sites = site_levels(input.topology);
    system.force_field.coulomb_constant =
        parameters.epsilon_r == 0 ? 0 : vacuum_coulomb_constant / parameters.epsilon_r;
    model.state = starting_state(input, system);
    model.protocol = make_protocol(input, model);
    // A minimiser constrains its own start, with equal masses.
    if (!parameters.continuation && !options.is_rerun && !is_minimiser(parameters.integrator)) {
        constrain_start(system, model.protocol, model.state);
        stop_drift(system, model.protocol, model.state);
    }
    place_sites(system.virtual_sites, model.state.box, model.state.positions);
    add_listed_terms(input, model);
    add_pair_interactions(input, options, model);
    return model;
}

}  // namespace brisk::gromacs
