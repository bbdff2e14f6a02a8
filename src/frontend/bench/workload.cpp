#include "frontend/bench/workload.h"

#include <fmt/core.h>

#include <cmath>
#include <optional>

#include "engine/simulation.h"
#include "frontend/gromacs/mdrun.h"
#include "frontend/gromacs/translate/model.h"
#include "io/output_file.h"
#include "model/pair_layer_builder.h"

namespace brisk::bench {

WorkloadMaker script_workload(lammps::ScriptOptions script) {
    script.log = script.screen = "none";
    return [script](const EngineOptions& engine) mutable {
        std::optional<Workload> taken;
        script.engine = engine;
        script.run_taker = [&](const System& system, const State& state, const Protocol& protocol) {
            taken = {system, state, protocol};
        };
        const DiscardedOutput discarded(DiscardedOutput::Reach::process);
        lammps::run_script(script);
        if (!taken) {
            throw Error(fmt::format("\"{}\" has no run command, so there is nothing to time", script.input));
        }
        return std::move(*taken);
    };
}

WorkloadMaker gromacs_workload(const gromacs::MdrunOptions& mdrun) {
    gromacs::Problems problems;
    return [read = gromacs::runnable_input(mdrun, problems), splitting = mdrun.splitting](const EngineOptions& engine) {
        gromacs::RunInput input = read;
        gromacs::Model model =
            gromacs::translate(input, {.splitting = splitting, .is_for_gpu = Simulation(engine).would_use_gpu(0, 0)});
        if (gromacs::is_minimiser(input.parameters.integrator)) {
            model.protocol = {.time_step = model.protocol.time_step};
            model.state.coupling.clear();
        }
        return Workload{std::move(model.system), std::move(model.state), std::move(model.protocol)};
    };
}

double pairs_in_range(const System& system, const State& state, int threads) {
    const double cutoff = system.force_field.cutoff();
    if (cutoff == 0) {
        return 0;
    }
    // Under a Morse potential that never decays each pair has an energy of one, so the fast lists can do the counting.
    const std::size_t atoms = system.atom_count();
    System counter{.ids = system.ids,
                   .types = std::vector<std::int32_t>(atoms),
                   .masses = std::vector<double>(atoms, 1),
                   .groups = std::vector<GroupMask>(atoms, all_atoms)};
    counter.force_field.pair_layers = {uniform_layer(Morse{}, flatten(Morse::prepare(-1, 0, 0)), {cutoff})};
    counter.special_pairs = system.special_pairs;
    State still{state.step, state.box, state.positions, state.images, std::vector<Vec3d>(atoms)};
    Simulation simulation({.backend = BackendKind::cpu, .threads = threads, .precision = Precision::full});
    return std::round(simulation.run(counter, still, {}).last_frame.totals.van_der_waals);
}

}  // namespace brisk::bench
