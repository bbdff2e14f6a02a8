#include "backend/gpu/molecular/molecular_run.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>

#include "backend/gpu/molecular/pipeline.h"
#include "backend/gpu/molecular/search_schedule.h"
#include "plan/step_traits.h"

namespace brisk::gpu {
namespace molecular {
namespace {

constexpr std::int64_t steps_between_mesh_checks = 500;
constexpr std::size_t most_steps_per_graph = 25;
constexpr std::size_t most_graphs = 256;

/// The host knows ahead what each step does, so it queues long stretches of them as graphs, and looks in only to
/// learn whether the device has halted.
class MolecularRun final : public Run {
public:
    MolecularRun(Device& device, ProgramCache& programs, const System& system, const State& state, StepPlan plan,
                 Precision precision)
        : device_(device), programs_(programs), system_(system), plan_(std::move(plan)), precision_(precision) {
        build(state);
        start_at(state.step);
    }

    std::string method() const override {
        const ListPlan& lists = pipeline_->list_plan();
        std::string text = lists.description();
        if (!lists.is_exact && lists.outer_skin > 0) {
            text += fmt::format(", searched every {} steps with a skin of {:.3g} and pruned every {} to {:.3g}",
                                lists.search_interval, lists.outer_skin, lists.prune_interval, lists.inner_skin);
        }
        return text;
    }

    bool try_reload(const State& state) override {
        if (!pipeline_->suits(state.box)) {
            return false;
        }
        pipeline_->load(state);
        start_at(state.step);
        return true;
    }

    void evaluate(Fields wanted) override {
        run_through(first_step_, wanted);
        before_steps_ = control_;
    }

    void advance(std::int64_t steps, Fields wanted) override {
        throw_fault(true);
        const std::int64_t last_step = next_step_ - 1 + steps;
        const std::int64_t stride = changes_box(plan_) && !system_.meshes.empty() ? steps_between_mesh_checks : steps;
        while (next_step_ <= last_step) {
            if (!pipeline_->suits(StateTransfer::kept_box(control_))) {
                rebuild();
            }
            const std::int64_t stop = std::min(last_step, next_step_ - 1 + stride);
            run_through(stop, stop == last_step ? wanted : Fields{});
        }
    }

    Frame snapshot(Fields wanted) override {
        Frame frame = pipeline_->frame(control_, wanted);
        frame.state.step = next_step_ - 1;
        return frame;
    }

    std::vector<ListedPair> listed_pairs() override { return pipeline_->listed_pairs(); }
    PairWork pair_work() override { return pipeline_->pair_work(); }

    BackendStatistics statistics() const override {
        BackendStatistics statistics{.list_builds = control_.searches - before_steps_.searches,
                                     .skin = pipeline_->list_plan().outer_skin,
                                     .device_bytes = device_.bytes_in_use};
        for (const auto& [stage, name] : {std::pair{stage_forces, "Forces"},
                                          {stage_search, "Search"},
                                          {stage_update, "Update"},
                                          {stage_coupling, "Coupling"}}) {
            if (const auto time = control_.stage_nanoseconds[stage] - before_steps_.stage_nanoseconds[stage];
                time > 0) {
                statistics.stages.push_back({name, 1e-9 * static_cast<double>(time)});
            }
        }
        return statistics;
    }

private:
    void build(const State& state) {
        graphs_.clear();
        pipeline_.emplace(device_, programs_, system_, state, plan_, precision_);
        schedule_.emplace(pipeline_->list_plan(), state, plan_);
    }

    void start_at(std::int64_t step) {
        first_step_ = next_step_ = step;
        schedule_->start_over();
        control_ = before_steps_ = {};
    }

    /// Plans anew for the box that the run has come to. Counters and clocks go on.
    void rebuild() {
        const Control old = pipeline_->read_control();
        State state = pipeline_->present_state();
        state.step = next_step_;
        build(state);
        control_ = pipeline_->read_control();
        control_.searches = old.searches;
        std::ranges::copy(old.stage_nanoseconds, control_.stage_nanoseconds);
        pipeline_->resume(control_);
    }

    void run_through(std::int64_t last_step, Fields wanted) {
        while (next_step_ <= last_step) {
            if (schedule_->skin() != pipeline_->list_plan().outer_skin) {
                pipeline_->set_skin(schedule_->skin());
                graphs_.clear();
            }
            queue_steps(std::min(last_step, next_step_ + schedule_->steps_until_look() - 1), last_step, wanted);
            control_ = pipeline_->read_control();
            const std::int64_t done = control_.step + 1 - next_step_;
            next_step_ += done;
            // The last update leads to a step that may never be asked for, though the stages' totals rest on it.
            throw_fault(next_step_ <= last_step || (wanted.totals && !plan_.program));
            if (schedule_->observe(control_)) {
                control_.farthest_move = 0;
                pipeline_->forget_farthest_move();
            }
            if ((control_.requests & ~halt_fault) != 0 && (control_.requests & halt_fault) == 0) {
                recover();
            }
        }
    }

    /// Throws the first fault of the last step begun, and if asked one of the step after it.
    void throw_fault(bool of_next_step_too) const {
        // A program holds its constraints after the forces, and stages on the way to the next.
        for (const auto& [fault, kind, ahead] :
             {std::tuple{fault_force, AtomFault::Kind::non_finite_force, 0},
              {fault_runaway, AtomFault::Kind::runaway, 1},
              {fault_constraint, AtomFault::Kind::constraint_failed, plan_.program ? 0 : 1}}) {
            if ((control_.requests & halt_fault) != 0 && control_.faulty_atom[fault] != ~0U &&
                (ahead == 0 || of_next_step_too)) {
                throw AtomFault(kind, control_.faulty_atom[fault], control_.step + ahead);
            }
        }
    }

    void recover() {
        if ((control_.requests & halt_shrunk) != 0) {
            rebuild();
        } else if (pipeline_->resume(control_)) {
            graphs_.clear();
        }
        control_.requests = 0;
        schedule_->restart();
    }

    StepKind next_kind(std::int64_t step, bool is_last, Fields wanted) {
        StepKind kind = pipeline_->kind_of_step(step, step == first_step_, is_last, wanted.needs_energy());
        kind.searches = schedule_->age() == 0;
        kind.prunes = schedule_->prunes();
        kind.has_atom_values = is_last && (wanted.atom_energies || wanted.atom_virials);
        schedule_->count_step();
        return kind;
    }

    void queue_steps(std::int64_t through, std::int64_t last_step, Fields wanted) {
        std::vector<StepKind> kinds;
        for (std::int64_t step = next_step_; step <= through; ++step) {
            kinds.push_back(next_kind(step, step == last_step, wanted));
            if (step == through || schedule_->age() % most_steps_per_graph == 0) {
                queue(kinds);
                kinds.clear();
            }
        }
    }

    /// A graph costs more to make than to launch, so one is made when its steps come up for the second time.
    void queue(const std::vector<StepKind>& kinds) {
        const auto known = graphs_.find(kinds);
        if (known != graphs_.end() && known->second) {
            known->second->replay();
            return;
        }
        Launches launches;
        for (const StepKind& kind : kinds) {
            pipeline_->append_step(launches, kind);
        }
        if (known != graphs_.end()) {
            known->second = device_.record(launches);
            known->second->replay();
            return;
        }
        for (const Launch& launch : launches) {
            device_.launch(launch);
        }
        if (graphs_.size() < most_graphs) {
            graphs_[kinds];
        }
    }

    Device& device_;
    ProgramCache& programs_;
    const System& system_;
    StepPlan plan_;
    Precision precision_;
    std::optional<Pipeline> pipeline_;
    std::optional<SearchSchedule> schedule_;
    std::map<std::vector<StepKind>, std::unique_ptr<Recording>> graphs_;
    Control control_{};       ///< As last read.
    Control before_steps_{};  ///< What statistics count from.
    std::int64_t first_step_ = 0;
    std::int64_t next_step_ = 0;  ///< The first whose forces are not done.
};

}  // namespace
}  // namespace molecular

std::unique_ptr<Run> make_molecular_run(Device& device, ProgramCache& programs, const System& system,
                                        const State& state, const StepPlan& plan, Precision precision) {
    return std::make_unique<molecular::MolecularRun>(device, programs, system, state, plan, precision);
}

}  // namespace brisk::gpu
