#include "frontend/bench/comparison.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "engine/hardware.h"
#include "engine/simulation.h"

namespace brisk::bench {
namespace {

using Kind = PairScheme::Kind;
using Lists = PairScheme::Lists;

/// The reference back end takes about a second for this many atoms.
constexpr std::size_t most_atoms_for_reference = 20'000;
/// On a perfect lattice forces cancel, so they are compared after some steps.
constexpr std::int64_t steps_before_comparing = 20;
/// Enough for a list to be rebuilt.
constexpr std::int64_t fewest_steps = 20;
constexpr std::int64_t most_steps = 1'000'000;
constexpr std::int64_t steps_per_warm_up_step = 4;

/// A workload, and a state of it whose forces are known.
class Case {
public:
    Case(const WorkloadMaker& make_workload, const EngineOptions& engine) : workload_(make_workload(engine)) {
        Protocol protocol = workload_.protocol;
        protocol.steps = std::min(steps_before_comparing, longest_run());
        State state = workload_.state;
        Simulation({.backend = BackendKind::cpu, .threads = engine.threads}).run(workload_.system, state, protocol);
        probe_ = {state.step, state.box, std::move(state.positions), std::move(state.images),
                  std::vector<Vec3d>(atom_count())};

        Simulation simulation({.backend = yardstick(), .threads = engine.threads, .precision = Precision::full});
        exact_forces_ = probe_forces(simulation, 0);
        pairs_in_range_ = pairs_in_range(workload_.system, probe_, engine.threads);
    }

    std::size_t atom_count() const { return workload_.system.atom_count(); }
    BackendKind yardstick() const {
        return atom_count() <= most_atoms_for_reference ? BackendKind::reference : BackendKind::cpu;
    }

    Measurement measure(const EngineOptions& engine, const Selection& selection) const {
        Simulation simulation(engine);
        run(simulation, 1);  // Compiles the kernels.
        const std::int64_t longest =
            std::max<std::int64_t>(longest_run() * steps_per_warm_up_step / (steps_per_warm_up_step + 1), 1);
        Measurement found = run(simulation, selection.steps.value_or(std::min(fewest_steps, longest)));
        while (!selection.steps && found.steps < longest) {
            const double wanted = selection.seconds / found.seconds_per_step;
            if (wanted < 2 * static_cast<double>(found.steps)) {
                break;
            }
            found = run(simulation, static_cast<std::int64_t>(std::min(wanted, static_cast<double>(longest))));
        }
        found.pairs_in_range = pairs_in_range_;
        // One step that moves nothing gets the precision of dynamics.
        found.force_error = relative_error(probe_forces(simulation, 1));
        return found;
    }

private:
    /// A program may hold ramps, which mean nothing past the end of their run.
    std::int64_t longest_run() const {
        const Protocol& protocol = workload_.protocol;
        return protocol.program && protocol.steps > 0 ? std::min(protocol.steps, most_steps) : most_steps;
    }

    Measurement run(Simulation& simulation, std::int64_t steps) const {
        Measurement found;
        const RunListener listener{.started = [&](const std::string& choice) { found.description = choice; },
                                   .warm_up_steps = steps / steps_per_warm_up_step,
                                   .wants_pair_work = true};
        Protocol protocol = workload_.protocol;
        protocol.steps = steps + *listener.warm_up_steps;
        State state = workload_.state;
        const RunReport report = simulation.run(workload_.system, state, protocol, {}, listener);

        found.steps = report.timed_steps;
        found.seconds_per_step = report.loop_seconds / static_cast<double>(found.steps);
        found.work = report.pair_work;
        for (const StageTime& stage : report.statistics.stages) {
            if (stage.seconds > 0) {
                found.stages.push_back({stage.name, stage.seconds / static_cast<double>(found.steps)});
            }
        }
        return found;
    }

    std::vector<Vec3d> probe_forces(Simulation& simulation, std::int64_t steps) const {
        State state = probe_;
        const Protocol still{.steps = steps, .time_step = workload_.protocol.time_step};
        return simulation.run(workload_.system, state, still).last_frame.forces;
    }

    double relative_error(const std::vector<Vec3d>& forces) const {
        double squared_error = 0;
        double squared_size = 0;
        for (std::size_t atom = 0; atom < forces.size(); ++atom) {
            squared_error += squared_length(forces[atom] - exact_forces_[atom]);
            squared_size += squared_length(exact_forces_[atom]);
        }
        return squared_error == 0 ? 0 : std::sqrt(squared_error / squared_size);
    }

    Workload workload_;
    State probe_;
    std::vector<Vec3d> exact_forces_;
    double pairs_in_range_ = 0;
};

template <class Value>
std::vector<Value> or_else(const std::vector<Value>& given, const std::vector<Value>& usual) {
    return given.empty() ? usual : given;
}

std::vector<PairScheme> schemes_for(BackendKind backend, const Selection& selection) {
    if (backend == BackendKind::reference) {
        return {{}};
    }
    std::vector kinds{Kind::automatic, Kind::atom, Kind::tile, Kind::cluster, Kind::supercluster, Kind::cell};
    if (backend == BackendKind::cpu) {
        kinds = {Kind::automatic, Kind::atom, Kind::cluster};
    }
    std::vector<PairScheme> schemes;
    for (const Kind kind : or_else(selection.kinds, kinds)) {
        const std::vector<Lists> usual = kind == Kind::atom || kind == Kind::cluster
                                             ? std::vector{Lists::full, Lists::half}
                                             : std::vector{Lists::automatic};
        const bool shares_lists = backend != BackendKind::cpu && kind != Kind::cell;
        for (const Lists lists : kind == Kind::cell ? usual : or_else(selection.lists, usual)) {
            for (const int threads : shares_lists ? or_else(selection.threads_per_list, {0}) : std::vector{0}) {
                schemes.push_back({kind, lists, threads});
            }
        }
    }
    return schemes;
}

std::string why_not_timed(BackendKind backend, const Selection& selection) {
    try {
        require_device(backend, selection.engine.device);
    } catch (const Error& error) {
        return error.what();
    }
    if (backend == BackendKind::opencl && selection.backends.empty() && best_hardware() == BackendKind::cpu) {
        return "its device is no GPU, and compiles for minutes; ask for it with --backend opencl";
    }
    return "";
}

}  // namespace

Comparison compare(const WorkloadMaker& make_workload, const Selection& selection,
                   const std::function<void(const Row&)>& announce) {
    Comparison comparison;
    std::map<bool, Case> cases;  // By whether they are for a GPU.
    for (const BackendKind named :
         or_else(selection.backends, {BackendKind::cuda, BackendKind::opencl, BackendKind::cpu})) {
        const BackendKind backend = named == BackendKind::automatic ? best_hardware() : named;
        if (std::string why = why_not_timed(backend, selection); !why.empty()) {
            comparison.rows.push_back({.backend = backend, .why_none = std::move(why)});
            continue;
        }
        EngineOptions engine = selection.engine;
        engine.backend = backend;
        const bool is_gpu = backend == BackendKind::cuda || backend == BackendKind::opencl;
        try {
            cases.try_emplace(is_gpu, make_workload, engine);
        } catch (const Error& error) {
            if (!is_gpu || !selection.backends.empty()) {
                throw;
            }
            // It may be only the GPU that lacks what a script does before its run. If not, the CPU will tell.
            comparison.rows.push_back({.backend = backend, .why_none = error.what()});
            continue;
        }
        const Case& job = cases.at(is_gpu);
        comparison.atoms = job.atom_count();
        comparison.yardstick = job.yardstick();
        for (const PairScheme& scheme : schemes_for(backend, selection)) {
            engine.scheme = scheme;
            Row& row = comparison.rows.emplace_back(Row{backend, scheme});
            announce(row);
            try {
                row.measurement = job.measure(engine, selection);
            } catch (const Error& error) {
                row.why_none = error.what();
            }
        }
    }
    return comparison;
}

}  // namespace brisk::bench
