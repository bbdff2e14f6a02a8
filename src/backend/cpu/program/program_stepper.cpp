#include "backend/cpu/program/program_stepper.h"

#include <algorithm>
#include <optional>

#include "backend/cpu/program/pass_runner.h"

namespace brisk::cpu {
namespace {

using Reads = AtomStore::Reads;

class ProgramStepper : public Stepper {
public:
    template <class Real>
    ProgramStepper(const Kernels<Real>& kernels, int domain_count, const System& system, const State& state,
                   const StepPlan& plan, const Rank* rank)
        : team_(domain_count, rank), plan_(plan), program_(*plan_.program) {
        take_variables(state);
        team_.assemble([&] {
            store_ = plan.is_molecular ? make_ordered_store(kernels, team_, system, state, plan_)
                                       : make_clustered_store(kernels, team_, system, state, plan_);
        });
        runner_.emplace(kernels.run_lanes, std::is_same_v<Real, float>, team_, *store_, system, plan_, shared_);
        at_start_ = prepare(program_.at_start);
        before_forces_ = prepare(program_.before_forces);
        after_forces_ = prepare(program_.after_forces);
    }

    bool try_reload(const State& state) override {
        bool has_reloaded = false;
        team_.assemble([&] { has_reloaded = store_->try_reload(state); });
        take_variables(state);
        // Atoms that are in order keep their images.
        if (!store_->is_in_order()) {
            runner_->note_new_lanes();
        }
        return has_reloaded;
    }

    void evaluate(Fields wanted) override {
        team_.assemble([&] {
            compute_forces(wanted, !program_.totals_at_start.empty() || program_.reads_totals_of(state_.step));
            runner_->flush();
            store_->require_finite_forces(state_.step);
            run(at_start_, true);
            runner_->flush();
        });
        store_->reset_times();
    }

    void advance(std::int64_t steps, Fields wanted) override {
        team_.assemble([&] {
            store_->set_timing(true);
            for (std::int64_t taken = 1; taken <= steps; ++taken) {
                start_step(taken == steps);
                end_step(taken == steps ? std::optional(wanted) : std::nullopt);
            }
            store_->set_timing(false);
        });
    }

    void open_step(bool is_last) override {
        store_->set_timing(true);
        team_.assemble([&] { start_step(is_last); });
    }

    void close_step(const std::optional<Fields>& wanted) override {
        store_->set_timing(true);
        team_.assemble([&] { end_step(wanted); });
        store_->set_timing(false);
    }

    Frame snapshot(Fields wanted) override {
        Frame frame;
        team_.assemble([&] { frame = store_->snapshot(wanted); });
        frame.state.step = state_.step;
        frame.state.coupling = state_.coupling;
        if (wanted.columns) {
            frame.state.atom_columns = state_.atom_columns;
            frame.state.body_columns = state_.body_columns;
        }
        return frame;
    }

    std::vector<ListedPair> listed_pairs() const override { return store_->listed_pairs(); }
    PairWork pair_work() const override { return store_->pair_work(); }
    BackendStatistics statistics() const override { return store_->statistics(); }

private:
    struct Prepared {
        const PlannedStep& step;
        bool reads_totals = false;
        std::optional<LanePass> whole, without_reports;  ///< Unless it runs once, or is a hold.
    };

    void take_variables(const State& state) {
        state_ = {.step = state.step,
                  .box = state.box,
                  .coupling = state.coupling,
                  .atom_columns = state.atom_columns,
                  .body_columns = state.body_columns};
    }

    std::vector<Prepared> prepare(const std::vector<PlannedStep>& steps) {
        std::vector<Prepared> prepared;
        for (const PlannedStep& step : steps) {
            Prepared& each = prepared.emplace_back(Prepared{step});
            if (const auto* pass = std::get_if<PlannedPass>(&step)) {
                const Tape& tape = pass->whole;
                each.reads_totals = tape.reads(Variable::Kind::virial) || tape.reads(Variable::Kind::potential_energy);
                if (tape.scope != Pass::Scope::once) {
                    each.whole.emplace(runner_->prepare(tape));
                    each.without_reports.emplace(runner_->prepare(pass->without_reports));
                }
            }
        }
        return prepared;
    }

    void start_step(bool is_last) {
        ++state_.step;
        const Box before = state_.box;
        run(before_forces_, is_last);
        if (program_.changes_box && state_.box != before) {
            set_box();
        }
        runner_->flush(true);
        if (store_->renew_lists(runner_->take_longest_move())) {
            runner_->note_new_lanes();
        }
    }

    void end_step(const std::optional<Fields>& wanted) {
        compute_forces(wanted.value_or(Fields{}), program_.reads_totals_of(state_.step));
        run(after_forces_, wanted.has_value());
        if (wanted) {
            runner_->flush();
            store_->require_finite_forces(state_.step);
        }
    }

    void set_box() {
        // The last forces must be completed in the box that they were computed in.
        if (wants_virial_ && !store_->has_complete_forces()) {
            runner_->flush();
        }
        try {
            require_sound_box(state_.box, state_.step);
        } catch (const Error&) {
            store_->require_finite_forces(state_.step - 1);
            throw;
        }
        store_->set_box(state_.box);
    }

    void compute_forces(Fields wanted, bool are_totals_read) {
        const Reads some = program_.reads_potential_energy ? Reads::energy : Reads::virial;
        store_->compute_forces(state_.step, wanted, are_totals_read ? some : Reads::nothing);
        wants_virial_ = wanted.totals || are_totals_read;
        has_totals_ = false;
    }

    void fetch_totals() {
        if (!store_->has_complete_forces()) {
            runner_->flush();
        }
        const Totals totals = store_->totals();
        shared_.virial = totals.virial;
        shared_.potential_energy = totals.potential_energy();
        has_totals_ = true;
    }

    void run(const std::vector<Prepared>& steps, bool reports) {
        for (const Prepared& each : steps) {
            const auto* pass = std::get_if<PlannedPass>(&each.step);
            if (pass == nullptr) {
                hold(each.step);
                continue;
            }
            const Tape& tape = pass->whole;
            if (tape.interval > 1 && state_.step % tape.interval != 0) {
                continue;
            }
            if (tape.scope == Pass::Scope::once && runner_->has_queued_sums()) {
                runner_->flush();
            }
            if (each.reads_totals && !has_totals_) {
                fetch_totals();
            }
            if (tape.scope == Pass::Scope::once) {
                run_once(tape);
            } else if (const LanePass& code = reports ? *each.whole : *each.without_reports;
                       tape.scope == Pass::Scope::atoms) {
                runner_->queue(code);
            } else {
                runner_->run(code);
            }
        }
    }

    void run_once(const Tape& tape) {
        tape.evaluate(values_, [&](Variable variable) {
            return variable.kind >= Variable::Kind::uniform_noise
                       ? draw_noise(variable, plan_.protocol.seed, state_.step, 0)
                       : shared_.read(variable);
        });
        for (const auto& [target, place] : tape.assignments) {
            shared_.write(target, values_[place]);
        }
    }

    void hold(const PlannedStep& step) {
        if (runner_->has_queued_passes()) {
            runner_->flush();
        }
        if (const auto* by_forces = std::get_if<HoldByForces>(&step)) {
            store_->hold(*by_forces, state_.step, wants_virial_);
            has_totals_ = false;
        } else {
            store_->hold(HoldVelocities{}, state_.step);
        }
    }

    Team team_;
    StepPlan plan_;
    const ProgramPlan& program_;
    State state_;  ///< Without the atoms' vectors.
    SharedValues shared_{state_};
    std::unique_ptr<AtomStore> store_;
    std::optional<PassRunner> runner_;
    std::vector<Prepared> at_start_, before_forces_, after_forces_;
    std::vector<double> values_;
    bool wants_virial_ = false;
    bool has_totals_ = false;  ///< Whether those in `shared_` are up to date.
};

}  // namespace

template <class Real>
std::unique_ptr<Stepper> make_program_stepper(const Kernels<Real>& kernels, int domain_count, const System& system,
                                              const State& state, const StepPlan& plan, const Rank* rank) {
    return std::make_unique<ProgramStepper>(kernels, domain_count, system, state, plan, rank);
}

template std::unique_ptr<Stepper> make_program_stepper(const Kernels<float>&, int, const System&, const State&,
                                                       const StepPlan&, const Rank*);
template std::unique_ptr<Stepper> make_program_stepper(const Kernels<double>&, int, const System&, const State&,
                                                       const StepPlan&, const Rank*);

}  // namespace brisk::cpu
