#include "backend/cpu/stepper.h"

#include <optional>

#include "backend/cpu/forces.h"
#include "backend/cpu/snapshot.h"
#include "base/stopwatch.h"

namespace brisk::cpu {
namespace {

/// A step is two phases, each over all domains: one moves the atoms and one computes forces.
template <class Real>
class TypedStepper : public Stepper {
public:
    TypedStepper(const Kernels<Real>& kernels, int domain_count, const System& system, const State& state,
                 const StepPlan& plan)
        : team_(domain_count),
          plan_(plan),
          between_forces_(plan.after_forces),
          step_(state.step),
          moves_(domain_count) {
        between_forces_.insert(between_forces_.end(), plan.before_forces.begin(), plan.before_forces.end());
        team_.assemble([&] { neighbourhood_.emplace(kernels, team_, system, state, plan); });
        forces_.emplace(kernels, team_, system, *neighbourhood_, plan);
    }

    bool try_reload(const State& state) override {
        if (state.box.periodic != neighbourhood_->atoms().box.periodic) {
            return false;
        }
        step_ = state.step;
        team_.assemble([&] {
            if (neighbourhood_->jump_to(state)) {
                forces_->note_new_clusters();
            }
        });
        return true;
    }

    void evaluate(Fields wanted) override {
        team_.assemble([&] {
            compute_forces(wanted);
            move({});
        });
        seconds_ = {};
    }

    void advance(std::int64_t steps, Fields wanted) override {
        team_.assemble([&] {
            clock_.lap();
            for (std::int64_t taken = 0; taken < steps; ++taken) {
                move(taken == 0 ? plan_.before_forces : between_forces_);
                ++step_;
                throw_first(moves_, &MotionResult::runaway, AtomFault::Kind::runaway);
                if (neighbourhood_->note_step(moves_)) {
                    neighbourhood_->search();
                    forces_->note_new_clusters();
                    seconds_.search += clock_.lap();
                }
                compute_forces(taken + 1 == steps ? wanted : Fields{});
            }
            move(plan_.after_forces);
        });
    }

    Frame snapshot(Fields wanted) override {
        Frame frame;
        team_.assemble([&] { frame = take_snapshot(team_, forces_->site(), wanted); });
        frame.state.step = step_;
        return frame;
    }

    std::vector<ListedPair> listed_pairs() const override { return neighbourhood_->listed_pairs(); }
    PairWork pair_work() const override { return neighbourhood_->pair_work(); }

    BackendStatistics statistics() const override {
        return {.stages = {{"Forces", seconds_.forces},
                           {"Search", seconds_.search},
                           {"Pruning", seconds_.pruning},
                           {"Update", seconds_.update}},
                .list_builds = neighbourhood_->schedule().searches(),
                .skin = neighbourhood_->schedule().search_skin()};
    }

private:
    void move(std::span<const Stage> stages) {
        team_.for_each_domain([&](int domain) {
            const Quad<Real>* forces = has_new_forces_ ? forces_->finish(domain) : forces_->site().forces.at(domain);
            moves_[domain] = neighbourhood_->move(domain, stages, plan_.longest_move, forces);
        });
        has_new_forces_ = false;
        seconds_.update += clock_.lap();
        throw_first(moves_, &MotionResult::non_finite_force, AtomFault::Kind::non_finite_force);
    }

    void compute_forces(Fields wanted) {
        forces_->compute(wanted, false, [&](int domain) {
            neighbourhood_->refresh(domain);
            if (domain == 0) {
                seconds_.pruning += clock_.lap();
            }
        });
        throw_first(forces_->site().domains, &ForceSite<Real>::Domain::density_past_table,
                    AtomFault::Kind::density_past_table);
        has_new_forces_ = true;
        seconds_.forces += clock_.lap();
    }

    template <class Result>
    void throw_first(const std::vector<Result>& results, std::int32_t Result::*culprit, AtomFault::Kind kind) const {
        std::int32_t first = no_atom;
        for (const Result& result : results) {
            first = earlier_atom(first, result.*culprit);
        }
        if (first != no_atom) {
            throw AtomFault(kind, first, step_);
        }
    }

    Team team_;
    StepPlan plan_;
    std::vector<Stage> between_forces_;  ///< The end of one step and the start of the next, for a single pass.
    std::int64_t step_;
    std::optional<Neighbourhood<Real>> neighbourhood_;
    std::optional<Forces<Real>> forces_;
    bool has_new_forces_ = false;
    std::vector<MotionResult> moves_;

    Stopwatch clock_;
    struct {
        double forces = 0, search = 0, pruning = 0, update = 0;
    } seconds_;
};

}  // namespace

template <class Real>
std::unique_ptr<Stepper> make_stepper(const Kernels<Real>& kernels, int domain_count, const System& system,
                                      const State& state, const StepPlan& plan) {
    return std::make_unique<TypedStepper<Real>>(kernels, domain_count, system, state, plan);
}

template std::unique_ptr<Stepper> make_stepper(const Kernels<float>&, int, const System&, const State&,
                                               const StepPlan&);
template std::unique_ptr<Stepper> make_stepper(const Kernels<double>&, int, const System&, const State&,
                                               const StepPlan&);

}  // namespace brisk::cpu
