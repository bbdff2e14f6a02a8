#include "backend/cpu/molecular/molecular_stepper.h"

#include <fmt/core.h>

#include <cmath>
#include <optional>

#include "backend/cpu/molecular/coupled_atoms.h"
#include "backend/cpu/molecular/integrator.h"
#include "backend/cpu/molecular/list_lives.h"
#include "backend/cpu/molecular/molecular_forces.h"
#include "backend/cpu/molecular/ordered_state.h"
#include "backend/cpu/rank.h"
#include "plan/site_placement.h"

namespace brisk::cpu {
namespace {

template <class Real>
class MolecularStepper : public Stepper {
public:
    MolecularStepper(const Kernels<Real>& kernels, int domain_count, const System& system, const State& state,
                     const StepPlan& plan, const Rank* rank)
        : kernels_(kernels),
          team_(domain_count, rank),
          system_(system),
          plan_(plan),
          couplings_(system, plan),
          state_(with_sites_placed(system, state)),
          moved_(system.atom_count() + 1) {
        state_.coupling = couplings_.variables_of(state);
        if (rank != nullptr) {
            couplings_.inverse_group_masses = rank->inverse_group_masses;
        }
        add_spare_entries(state_);
        team_.assemble([&] {
            integrator_.emplace(kernels.update, team_, system, plan_, couplings_);
            coupled_atoms_.emplace(team_, system, plan_.protocol, couplings_);
            make_forces();
        });
    }

    bool try_reload(const State& state) override {
        const bool has_new_box = state.box != state_.box;
        if (state.box.periodic != state_.box.periodic || plan_.protocol.list_tolerance) {
            return false;
        }
        const double squared_jump = jump_to(state_, with_sites_placed(system_, state));
        state_.coupling = couplings_.variables_of(state);
        team_.assemble([&] {
            if (has_new_box) {
                forces_->set_box(state.box);
            }
            forces_->follow(state_.positions, squared_jump, true);
        });
        return true;
    }

    void evaluate(Fields wanted) override {
        team_.assemble([&] { compute_forces(wanted); });
        times_ = {};
    }

    void advance(std::int64_t steps, Fields wanted) override {
        team_.assemble([&] {
            times_.clock.lap();
            for (std::int64_t taken = 1; taken <= steps; ++taken) {
                start_step();
                end_step(taken == steps ? std::optional(wanted) : std::nullopt);
            }
            times_.charge(&StepTimes::update);
        });
    }

    void open_step(bool /*is_last*/) override {
        times_.clock.lap();
        team_.assemble([&] { start_step(); });
    }

    void close_step(const std::optional<Fields>& wanted) override {
        times_.clock.lap();
        team_.assemble([&] { end_step(wanted); });
        times_.charge(&StepTimes::update);
    }

    Frame snapshot(Fields wanted) override {
        Frame frame;
        team_.assemble([&] {
            frame = forces_->energies(wanted);
            if (wanted.totals) {
                add_motion(frame.totals);
            }
            frame.state = {.step = state_.step, .coupling = state_.coupling};
            copy_atoms(team_, state_, forces_->forces(), wanted, frame);
        });
        return frame;
    }

    std::vector<ListedPair> listed_pairs() const override { return forces_->listed_pairs(); }
    PairWork pair_work() const override { return forces_->pair_work(); }

    BackendStatistics statistics() const override {
        return {
            .stages = times_.stages(), .list_builds = earlier_searches_ + forces_->searches(), .skin = forces_->skin()};
    }

private:
    void make_forces() {
        earlier_searches_ += forces_ ? forces_->searches() + 1 : 0;
        state_.positions.pop_back();
        state_.velocities.pop_back();
        // Only the whole system tells how long lists may live, so a rank that has outlived that misses no pair.
        const Rank* rank = team_.rank();
        const std::optional<FixedLives> lives = rank == nullptr ? choose_list_lives(system_, state_, plan_)
                                                : forces_       ? std::nullopt
                                                                : rank->lives;
        forces_.emplace(kernels_, team_, system_, state_, plan_, lives, times_);
        add_spare_entries(state_);
        volume_of_lists_ = state_.box.volume();
    }

    /// Nothing is `wanted` of a step that is not the last of its batch.
    void compute_forces(const std::optional<Fields>& wanted) {
        const Fields fields = wanted.value_or(Fields{});
        const bool only_virial = couplings_.due_at(state_.step).barostat && !fields.totals;
        forces_->compute(state_.positions, state_.step, fields | Fields{.totals = only_virial}, only_virial);
        if (wanted) {
            forces_->require_finite(state_.step);
        }
    }

    void end_step(const std::optional<Fields>& wanted) {
        compute_forces(wanted);
        take_stages(plan_.after_forces, state_.step);
    }

    /// Parts 4 to 7 of a StepPlan.
    void start_step() {
        const DueCouplings due = couplings_.due_at(state_.step);
        const bool leapfrog = plan_.protocol.leapfrog;
        Totals totals = due.barostat ? forces_->energies({.totals = true}).totals : Totals{};
        if (due.barostat && leapfrog) {
            totals.twice_kinetic = coupled_atoms_->measure(state_.velocities).twice_kinetic;
        } else if (due.barostat) {
            add_motion(totals);
        }
        Rescaling<double> rescaling;
        if (due.any() && !leapfrog) {
            rescaling = couple(coupled_atoms_->measure(state_.velocities), totals);
        }
        const UpdateResult update = take_stages(plan_.before_forces, state_.step + 1, due.barostat && leapfrog);
        if (due.any() && leapfrog) {
            const CouplingSums<double> sums = coupled_atoms_->measure(state_.velocities);
            totals.twice_kinetic = 0.5 * (totals.twice_kinetic + sums.twice_kinetic);
            totals.virial += update.virial;
            rescaling = couple(sums, totals);
        }
        if (due.barostat) {
            strain_box(rescaling);
        }
        ++state_.step;
        forces_->follow(state_.positions, update.squared_step, false);
    }

    Rescaling<double> couple(CouplingSums<double> sums, const Totals& totals) {
        sums.twice_kinetic = totals.twice_kinetic;
        sums.virial = totals.virial;
        Rescaling<double> rescaling = couplings_.act(state_.step, state_.box, sums, state_.coupling);
        coupled_atoms_->rescale_velocities(rescaling, state_.velocities);
        return rescaling;
    }

    void strain_box(const Rescaling<double>& rescaling) {
        coupled_atoms_->rescale_positions(rescaling, state_.box, state_.positions);
        state_.box = rescaled_box(state_.box, rescaling.position_strain);
        if (!std::isfinite(state_.box.volume() + state_.box.xy + state_.box.xz + state_.box.yz)) {
            throw Error(fmt::format("step {}: the energy or the pressure is not finite", state_.step));
        }
        if (plan_.protocol.list_tolerance && state_.box.volume() < shrunken_volume * volume_of_lists_) {
            place_sites(system_.virtual_sites, state_.box, state_.positions);
            make_forces();
        } else {
            forces_->set_box(state_.box);
        }
    }

    UpdateResult take_stages(std::span<const Stage> stages, std::int64_t fault_step, bool wants_virial = false) {
        if (stages.empty()) {
            return {};
        }
        const UpdateResult result = try_stages(stages, fault_step, state_.velocities, wants_virial);
        std::swap(state_.positions, moved_);
        return result;
    }

    /// Leaves the new positions in `moved_`.
    UpdateResult try_stages(std::span<const Stage> stages, std::int64_t fault_step, std::vector<Vec3d>& velocities,
                            bool wants_virial) {
        UpdateResult result = integrator_->run(
            {stages, state_.step, state_.box, state_.positions, forces_->forces(), moved_, velocities, wants_virial});
        if (result.runaway != no_atom || result.constraint_failed != no_atom) {
            forces_->require_finite(state_.step);
            throw result.runaway != no_atom
                ? AtomFault(AtomFault::Kind::runaway, result.runaway, fault_step)
                : AtomFault(AtomFault::Kind::constraint_failed, result.constraint_failed, fault_step);
        }
        result.virial = wants_virial ? sum_over_ranks(team_, result.virial) : result.virial;
        return result;
    }

    /// Adds the kinetic energy and the constraints' virial.
    void add_motion(Totals& totals) {
        std::vector<Tensor> by_bath = coupled_atoms_->measure(state_.velocities).twice_kinetic_by_bath;
        std::vector<Tensor> later = by_bath;
        if (!plan_.before_forces.empty() &&
            (plan_.protocol.leapfrog || !system_.constraints.empty() || team_.rank() != nullptr)) {
            trial_velocities_ = state_.velocities;
            totals.virial += try_stages(plan_.before_forces, state_.step + 1, trial_velocities_, true).virial;
            if (plan_.protocol.leapfrog) {
                later = coupled_atoms_->measure(trial_velocities_).twice_kinetic_by_bath;
            }
        }
        for (std::size_t bath = 0; bath < by_bath.size(); ++bath) {
            const Tensor mean = 0.5 * (by_bath[bath] + later[bath]);
            totals.twice_kinetic += mean;
            if (!couplings_.thermostat.baths.empty()) {
                totals.twice_kinetic_by_bath.push_back(mean.trace());
            }
        }
    }

    const Kernels<Real>& kernels_;
    Team team_;
    const System& system_;
    StepPlan plan_;
    CouplingPlan couplings_;
    StepTimes times_;

    State state_;
    std::vector<Vec3d> moved_, trial_velocities_;
    std::optional<Integrator<Real>> integrator_;
    std::optional<CoupledAtoms> coupled_atoms_;
    std::optional<MolecularForces<Real>> forces_;
    double volume_of_lists_ = 0;
    std::int64_t earlier_searches_ = 0;
};

}  // namespace

template <class Real>
std::unique_ptr<Stepper> make_molecular_stepper(const Kernels<Real>& kernels, int domain_count, const System& system,
                                                const State& state, const StepPlan& plan, const Rank* rank) {
    return std::make_unique<MolecularStepper<Real>>(kernels, domain_count, system, state, plan, rank);
}

template std::unique_ptr<Stepper> make_molecular_stepper(const Kernels<float>&, int, const System&, const State&,
                                                         const StepPlan&, const Rank*);
template std::unique_ptr<Stepper> make_molecular_stepper(const Kernels<double>&, int, const System&, const State&,
                                                         const StepPlan&, const Rank*);

}  // namespace brisk::cpu
