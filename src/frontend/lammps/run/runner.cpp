#include "frontend/lammps/run/runner.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "base/stop_signal.h"
#include "engine/simulation.h"
#include "frontend/lammps/fix/fix.h"
#include "frontend/lammps/fix/late_box.h"
#include "frontend/lammps/fix/program.h"
#include "frontend/lammps/restart/restarts.h"
#include "frontend/lammps/run/shrinking_faces.h"
#include "frontend/lammps/run/translation.h"
#include "frontend/lammps/script/script.h"

namespace brisk::lammps {
namespace {

constexpr Needs per_atom_results = need::forces | need::atom_energies | need::atom_virials;
/// A minimisation's limit says little about its length.
constexpr std::int64_t usual_iterations = 100;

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
    OutputObserver(Output& output, const Job& job, const Translation& translation, const RunWindow& run,
                   std::int64_t first_step, StepMemo& memo, ShrinkingFaces& faces)
        : output_(output),
          world_(job.world),
          fixes_(job.fixes),
          translation_(translation),
          run_(run),
          first_step_(first_step),
          memo_(memo),
          faces_(faces),
          fields_(fields_for(output.needs(), world_.domain)) {}

    std::optional<std::int64_t> next_step(std::int64_t step) const override {
        return output_.next_step(std::max(step, first_step_));
    }
    Fields fields() const override { return fields_; }

    void observe(const Frame& of_engine) override {
        std::optional<Frame> folded;
        if (translation_.has_sites()) {
            translation_.fold(folded.emplace(of_engine));
        }
        const Frame& frame = folded ? *folded : of_engine;
        const State& state = frame.state;
        Snapshot now{world_, run_, frame, state.step, world_.domain, state.positions, state.images, state.velocities};
        now.energies = translation_.energies(frame.totals);
        now.memo = memo_.at(state.step);
        now.domain.follow(state.box);
        std::vector<Vec3d> carried;
        show_late_boxes(fixes_, now, carried);
        faces_.place(now);
        output_.write(now);
    }

    bool may_end_run() const override { return output_.may_pause(); }
    bool ends_run() const override { return output_.wants_pause(); }

private:
    Output& output_;
    const World& world_;
    const Fixes& fixes_;
    const Translation& translation_;
    const RunWindow& run_;
    std::int64_t first_step_;
    StepMemo& memo_;
    ShrinkingFaces& faces_;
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
    LentState(World& world, const Translation& translation)
        : atoms_(world.atoms), translation_(translation), state_{world.clock.step, world.domain.box()} {
        swap();
        translation_.add_sites(state_);
    }
    LentState(const LentState&) = delete;
    LentState& operator=(const LentState&) = delete;
    ~LentState() {
        translation_.remove_sites(state_);
        swap();
    }

    State& state() { return state_; }

private:
    void swap() {
        state_.positions.swap(atoms_.positions);
        state_.images.swap(atoms_.images);
        state_.velocities.swap(atoms_.velocities);
    }

    Atoms& atoms_;
    const Translation& translation_;
    State state_;
};

/// The world has that state's atoms. Returns what to tell the user.
std::string save_last_good(Job& job, const RunFault& fault) {
    job.world.clock.step = fault.last_good->step;
    job.world.domain.follow(fault.last_good->box);
    const std::string path = fmt::format("{}.{}.data", job.partition.file_stem(), job.world.clock.step);
    try {
        job.script.run_nested(job, "write_data " + path);
        return fault.with_saved_frame(path);
    } catch (const Error&) {
        return fault.what();
    }
}

}  // namespace

Runner::Runner(const EngineOptions& options, SplittingWish splitting)
    : translation_(std::make_unique<Translation>(splitting)),
      simulation_(std::make_unique<Simulation>(options, Simulation::Memory::until_told)) {}

Runner::~Runner() = default;

const System& Runner::system() const { return translation_->system(); }

void Runner::translate(Job& job, std::int64_t steps, bool minimises) {
    const auto uses_gpu = [&] { return simulation_->would_use_gpu(job.world.atoms.size(), steps); };
    if (translation_->update(job, {steps, minimises, uses_gpu})) {
        simulation_->note_new_system();
    }
}

Runner::Results Runner::results_of(Frame frame, const Atoms& atoms) const {
    translation_->fold(frame);
    const EnergyParts energies = translation_->energies(frame.totals);
    return {std::move(frame), atoms.revision, energies};
}

template <class Work>
auto Runner::hand_over(Job& job, bool minimises, std::span<const std::unique_ptr<Output>> outputs,
                       std::int64_t first_output_step, const Work& work) {
    World& world = job.world;
    drop_unclaimed_states(job);
    if (skips_steps) {
        translate(job, 0, minimises);
        const Program checked(job, system(), minimises ? Program::Purpose::minimisation : Program::Purpose::dynamics);
        throw StepsSkipped{};
    }
    translate(job,
              minimises           ? usual_iterations
              : window.is_resumed ? 0
                                  : window.last_step - world.clock.step,
              minimises);
    last_run_ = {};
    measured_ = {};
    StepMemo memo;
    ShrinkingFaces faces(world);
    std::deque<OutputObserver> observers;
    std::vector<Observer*> pointers;
    for (const std::unique_ptr<Output>& output : outputs) {
        pointers.push_back(
            &observers.emplace_back(*output, job, *translation_, window, first_output_step, memo, faces));
    }
    Program program(job, system(), minimises ? Program::Purpose::minimisation : Program::Purpose::dynamics);
    LentState lent(world, *translation_);
    State& state = lent.state();
    program.lend_memory(state);
    auto report = work(program.protocol(), state, pointers);
    program.take_memory_back(state);
    translation_->remove_sites(state);
    world.clock.step = state.step;
    world.domain.follow(state.box);
    settle_late_boxes(job.fixes, world, state.positions);
    world.domain.shrink_wrap(state.positions);
    last_run_ = results_of(std::move(report.last_frame), world.atoms);
    has_just_run_ = true;
    return report;
}

RunReport Runner::advance(Job& job, std::int64_t steps, std::span<const std::unique_ptr<Output>> outputs,
                          std::int64_t first_output_step, const RunListener& listener) {
    const auto run = [&](Protocol protocol, State& state, auto& observers) {
        protocol.steps = steps;
        if (run_taker) {
            run_taker(system(), state, protocol);
            if (steps > 0) {
                throw Quit{0};
            }
        }
        try {
            return simulation_->run(system(), state, protocol, observers, listener);
        } catch (const RunFault& fault) {
            state = *fault.last_good;
            throw;
        }
    };
    try {
        return hand_over(job, false, outputs, first_output_step, run);
    } catch (const RunFault& fault) {
        throw Error(save_last_good(job, fault));
    }
}

MinimisationReport Runner::minimise(Job& job, Minimisation settings, std::span<const std::unique_ptr<Output>> outputs,
                                    const MinimisationListener& listener) {
    const std::int64_t first_step = job.world.clock.step + (window.is_resumed ? 1 : 0);
    return hand_over(job, true, outputs, first_step, [&](const Protocol& protocol, State& state, auto& observers) {
        settings.program = protocol.program;
        return simulation_->minimise(system(), state, settings, observers, listener);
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
    translate(job, 0, false);
    FrameKeeper keeper(fields_for((needs & per_atom_results) | need::potential_sums | need::forces, world.domain),
                       measured_.frame);
    Observer* const observer = &keeper;
    // A copy, since asking for a value must not wrap the atoms.
    State state{world.clock.step, world.domain.box(), world.atoms.positions, world.atoms.images,
                world.atoms.velocities};
    translation_->add_sites(state);
    simulation_->run(system(), state, {.time_step = world.clock.time_step}, {&observer, 1});
    measured_ = results_of(std::move(measured_.frame), world.atoms);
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
    const Results& results = run_left_them ? last_run_ : measured_;
    Snapshot now{world,        window,          results.frame, world.clock.step,
                 world.domain, atoms.positions, atoms.images,  atoms.velocities};
    now.energies = results.energies;
    return now;
}

void Runner::forget() {
    window = {};
    minimiser.reset();
    is_halted = false;
    translation_->forget();
    last_run_ = {};
    measured_ = {};
}

void Runner::forget_measurements() {
    measured_ = {};
    if (!std::exchange(has_just_run_, false) && !keeps_stale_results) {
        last_run_ = {};
    }
}

bool Runner::should_stop() const { return is_stop_signalled() || (is_interrupted && is_interrupted()); }

void Runner::start_afresh() { simulation_->note_new_system(); }

Snapshot snapshot_now(Job& job, Needs needs) { return job.runner.between_runs(job, needs); }

}  // namespace brisk::lammps
