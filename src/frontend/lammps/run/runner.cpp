#include "frontend/lammps/run/runner.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "engine/simulation.h"
#include "frontend/lammps/fix/fix.h"
#include "frontend/lammps/fix/program.h"
#include "frontend/lammps/pair/pair_settings.h"
#include "frontend/lammps/run/special_pairs.h"

namespace brisk::lammps {
namespace {

constexpr Needs per_atom_results = need::forces | need::atom_energies | need::atom_virials;

Fields fields_for(Needs needs, const Domain& domain) {
    const auto wants = [&](Needs bits) { return (needs & bits) != 0; };
    return {.totals = wants(need::kinetic_sum | need::potential_sums),
            .positions = wants(need::positions) || (wants(need::box) && domain.shrinks()),
            .velocities = wants(need::velocities),
            .forces = wants(need::forces),
            .atom_energies = wants(need::atom_energies),
            .atom_virials = wants(need::atom_virials),
            .columns = wants(need::columns)};
}

struct StepMemo {
    std::optional<std::int64_t> step;
    std::shared_ptr<Memo> memo;

    std::shared_ptr<Memo> at(std::int64_t present) {
        if (std::exchange(step, present) != present) {
            memo = std::make_shared<Memo>();
        }
        return memo;
    }
};

class OutputObserver : public Observer {
public:
    OutputObserver(Output& output, const World& world, const RunWindow& run, std::int64_t first_step, StepMemo& memo)
        : output_(output),
          world_(world),
          run_(run),
          first_step_(first_step),
          memo_(memo),
          fields_(fields_for(output.needs(), world.domain)) {}

    std::optional<std::int64_t> next_step(std::int64_t step) const override {
        return output_.next_step(std::max(step, first_step_));
    }
    Fields fields() const override { return fields_; }

    void observe(const Frame& frame) override {
        const State& state = frame.state;
        Snapshot now{world_, run_, frame, state.step, world_.domain, state.positions, state.images, state.velocities};
        now.memo = memo_.at(state.step);
        now.domain.follow(state.box);
        now.domain.shrink_wrap(now.positions);
        output_.write(now);
    }

    bool may_end_run() const override { return output_.may_pause(); }
    bool ends_run() const override { return output_.wants_pause(); }

private:
    Output& output_;
    const World& world_;
    const RunWindow& run_;
    std::int64_t first_step_;
    StepMemo& memo_;
    Fields fields_;
};

class FrameKeeper : public Observer {
public:
    FrameKeeper(Fields fields, Frame& kept) : fields_(fields), kept_(kept) {}

    std::optional<std::int64_t> next_step(std::int64_t step) const override { return step; }
    Fields fields() const override { return fields_; }
    void observe(const Frame& frame) override { kept_ = frame; }

private:
    Fields fields_;
    Frame& kept_;
};

/// Lends the atoms' vectors to the engine, which spares a copy of the largest arrays.
class LentState {
public:
    explicit LentState(World& world) : atoms_(world.atoms), state_{world.clock.step, world.domain.box()} { swap(); }
    LentState(const LentState&) = delete;
    LentState& operator=(const LentState&) = delete;
    ~LentState() { swap(); }

    State& state() { return state_; }

private:
    void swap() {
        state_.positions.swap(atoms_.positions);
        state_.images.swap(atoms_.images);
        state_.velocities.swap(atoms_.velocities);
    }

    Atoms& atoms_;
    State state_;
};

}  // namespace

Runner::Runner(const EngineOptions& options)
    : system_(std::make_unique<System>()),
      simulation_(std::make_unique<Simulation>(options, Simulation::Memory::until_told)) {}

Runner::~Runner() = default;

void Runner::translate(Job& job) {
    const World& world = job.world;
    const Atoms& atoms = world.atoms;
    world.require_box();
    world.require_masses();
    System system;
    system.ids = atoms.ids;
    system.types = atoms.types;
    system.charges = atoms.charges;
    system.groups = atoms.groups;
    system.masses.resize(atoms.size());
    for (std::size_t atom = 0; atom < atoms.size(); ++atom) {
        system.masses[atom] = world.units.mass_to_model * world.mass_of(atom);
    }
    system.special_pairs = find_special_pairs(world);
    job.pair.build(world, system);
    for (const std::shared_ptr<Fix>& fix : job.fixes) {
        fix->add_to(world, system);
    }
    if (system != *system_) {
        simulation_->note_new_system();
        *system_ = std::move(system);
    }
}

template <class Work>
auto Runner::hand_over(Job& job, bool minimises, std::span<const std::unique_ptr<Output>> outputs,
                       std::int64_t first_output_step, const Work& work) {
    World& world = job.world;
    translate(job);
    last_run_ = {};
    measured_ = {};
    StepMemo memo;
    std::deque<OutputObserver> observers;
    std::vector<Observer*> pointers;
    for (const std::unique_ptr<Output>& output : outputs) {
        pointers.push_back(&observers.emplace_back(*output, world, window, first_output_step, memo));
    }
    Program program(job, *system_, minimises ? Program::Purpose::minimisation : Program::Purpose::dynamics);
    LentState lent(world);
    State& state = lent.state();
    program.lend_memory(state);
    auto report = work(program.protocol(), state, pointers);
    program.take_memory_back(state);
    world.clock.step = state.step;
    world.domain.follow(state.box);
    world.domain.shrink_wrap(state.positions);
    last_run_ = {std::move(report.last_frame), world.atoms.revision};
    return report;
}

RunReport Runner::advance(Job& job, std::int64_t steps, std::span<const std::unique_ptr<Output>> outputs,
                          std::int64_t first_output_step, const RunListener& listener) {
    return hand_over(job, false, outputs, first_output_step, [&](Protocol protocol, State& state, auto& observers) {
        protocol.steps = steps;
        return simulation_->run(*system_, state, protocol, observers, listener);
    });
}

MinimisationReport Runner::minimise(Job& job, Minimisation settings, std::span<const std::unique_ptr<Output>> outputs,
                                    const MinimisationListener& listener) {
    const std::int64_t first_step = job.world.clock.step;
    return hand_over(job, true, outputs, first_step, [&](const Protocol& protocol, State& state, auto& observers) {
        settings.program = protocol.program;
        return simulation_->minimise(*system_, state, settings, observers, listener);
    });
}

bool Runner::Results::meet(Needs needs, const Atoms& atoms) const {
    const auto lacks = [&](Needs part, std::size_t size) { return (needs & part) != 0 && size != atoms.size(); };
    if ((needs & per_atom_results) == 0) {
        return (needs & need::potential_sums) == 0 || atoms_revision.has_value();
    }
    return atoms_revision == atoms.revision && !lacks(need::forces, frame.forces.size()) &&
           !lacks(need::atom_energies, frame.atom_energies.size()) &&
           !lacks(need::atom_virials, frame.atom_virials.size());
}

void Runner::measure(Job& job, Needs needs) {
    World& world = job.world;
    translate(job);
    FrameKeeper keeper(fields_for((needs & per_atom_results) | need::potential_sums | need::forces, world.domain),
                       measured_.frame);
    Observer* const observer = &keeper;
    // A copy, since asking for a value must not wrap the atoms.
    State state{world.clock.step, world.domain.box(), world.atoms.positions, world.atoms.images,
                world.atoms.velocities};
    simulation_->run(*system_, state, {.time_step = world.clock.time_step}, {&observer, 1});
    measured_.atoms_revision = world.atoms.revision;
}

Snapshot Runner::between_runs(Job& job, Needs needs) {
    const World& world = job.world;
    if ((needs & need::kinetic_sum) != 0) {
        world.require_masses();
    }
    const Atoms& atoms = world.atoms;
    const bool run_left_them = last_run_.meet(needs, atoms);
    if (!run_left_them && !measured_.meet(needs, atoms)) {
        measure(job, needs);
    }
    const Frame& results = run_left_them ? last_run_.frame : measured_.frame;
    return {world, window, results, world.clock.step, world.domain, atoms.positions, atoms.images, atoms.velocities};
}

void Runner::forget() {
    window = {};
    last_run_ = {};
    measured_ = {};
}

Snapshot snapshot_now(Job& job, Needs needs) { return job.runner.between_runs(job, needs); }

}  // namespace brisk::lammps
