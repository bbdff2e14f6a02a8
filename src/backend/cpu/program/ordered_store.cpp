#include <cmath>
#include <numeric>

#include "backend/cpu/molecular/integrator.h"
#include "backend/cpu/molecular/list_lives.h"
#include "backend/cpu/molecular/molecular_forces.h"
#include "backend/cpu/molecular/ordered_state.h"
#include "backend/cpu/program/atom_store.h"
#include "backend/cpu/rank.h"

namespace brisk::cpu {
namespace {

template <class Real>
class OrderedStore : public AtomStore {
public:
    OrderedStore(const Kernels<Real>& kernels, Team& team, const System& system, const State& state,
                 const StepPlan& plan)
        : team_(team),
          system_(system),
          time_step_(plan.protocol.time_step),
          state_(with_sites_placed(system, state)),
          forces_(kernels, team, system, state_, plan,
                  team.rank() != nullptr ? team.rank()->lives : choose_list_lives(system, state_, plan), times_),
          integrator_(kernels.update, team, system, plan, no_couplings_) {
        add_spare_entries(state_);
        if (!system.constraints.empty()) {
            moved_.resize(state_.positions.size());
            trial_velocities_.resize(state_.positions.size());
        }
    }

    void list_atoms(int domain, std::vector<std::int32_t>& atoms) const override {
        const Span share = share_of(domain);
        atoms.resize(share.size());
        std::iota(atoms.begin(), atoms.end(), static_cast<std::int32_t>(share.begin));
    }

    AtomArrays open(int domain) override {
        const std::size_t first = share_of(domain).begin;
        return {.vectors = {&state_.positions[first], &state_.velocities[first], &forces_.forces()[first]}};
    }

    bool is_in_order() const override { return true; }
    const std::vector<Vec3i>& images() const override { return state_.images; }

    void set_box(const Box& box) override {
        state_.box = box;
        forces_.set_box(box);
    }

    bool renew_lists(double longest_move) override {
        forces_.follow(state_.positions, square(longest_move), false);
        return false;
    }

    bool try_reload(const State& state) override {
        if (state.box.periodic != state_.box.periodic) {
            return false;
        }
        if (state.box != state_.box) {
            forces_.set_box(state.box);
        }
        const double squared_jump = jump_to(state_, with_sites_placed(system_, state));
        forces_.follow(state_.positions, squared_jump, true);
        return true;
    }

    void compute_forces(std::int64_t step, Fields wanted, Reads reads) override {
        const bool needs_only_virial = reads == Reads::virial && !wanted.totals;
        wanted.totals = wanted.totals || reads != Reads::nothing;
        forces_.compute(state_.positions, step, wanted, needs_only_virial);
        held_virial_ = {};
    }

    Totals totals() const override {
        Totals totals = forces_.energies({.totals = true}).totals;
        totals.virial += sum_over_ranks(team_, held_virial_);
        return totals;
    }

    void require_finite_forces(std::int64_t step) const override { forces_.require_finite(step); }

    /// As a constrained step of such a length that forces and velocities move the atoms as far as the hold says.
    void hold(const HoldByForces& hold, std::int64_t step, bool wants_virial) override {
        if (system_.constraints.empty()) {
            return;
        }
        const double time = std::sqrt(hold.squared_time);
        const double share = hold.velocity_time / time;
        for_each_atom([&](std::size_t atom) { trial_velocities_[atom] = share * state_.velocities[atom]; });
        const Stage stages[] = {{all_atoms, Kick{time}},
                                {all_atoms, Drift{time}},
                                {all_atoms, ConstrainPositions{time, 1 / hold.squared_time}}};
        held_virial_ += take(stages, step, trial_velocities_, wants_virial);
        for_each_atom([&, rate = 1 / time, forces = forces_.forces().data()](std::size_t atom) {
            forces[atom] = (rate * system_.masses[atom]) * (trial_velocities_[atom] - share * state_.velocities[atom]);
        });
    }

    void hold(const HoldVelocities& /*hold*/, std::int64_t step) override {
        if (!system_.constraints.empty()) {
            const Stage stages[] = {{all_atoms, ConstrainVelocities{time_step_}}};
            take(stages, step, state_.velocities, false);
        }
    }

    Frame snapshot(Fields wanted) override {
        Frame frame = forces_.energies(wanted);
        if (wanted.totals) {
            frame.totals.virial += sum_over_ranks(team_, held_virial_);
            frame.totals.twice_kinetic = sum_over_ranks(team_, twice_kinetic());
        }
        copy_atoms(team_, state_, forces_.forces(), wanted, frame);
        return frame;
    }

    std::vector<ListedPair> listed_pairs() const override { return forces_.listed_pairs(); }
    PairWork pair_work() const override { return forces_.pair_work(); }
    BackendStatistics statistics() const override { return {times_.stages(), forces_.searches(), forces_.skin()}; }
    void reset_times() override { times_ = {}; }

    void set_timing(bool is_on) override {
        const double since = times_.clock.lap();
        times_.update += is_on ? 0 : since;
    }

private:
    Span share_of(int domain) const { return team_.share(system_.atom_count(), domain); }

    template <class Visit>
    void for_each_atom(const Visit& visit) const {
        team_.for_each_domain([&](int domain) {
            const Visit own = visit;
            for (Span left = share_of(domain); left.size() > 0; ++left.begin) {
                own(left.begin);
            }
        });
    }

    /// Gives the virial. Positions stay as they are.
    Tensor take(std::span<const Stage> stages, std::int64_t step, std::vector<Vec3d>& velocities, bool wants_virial) {
        const UpdateResult result = integrator_.run(
            {stages, step, state_.box, state_.positions, forces_.forces(), moved_, velocities, wants_virial});
        if (result.constraint_failed != no_atom) {
            forces_.require_finite(step);
            throw AtomFault(AtomFault::Kind::constraint_failed, result.constraint_failed, step);
        }
        return result.virial;
    }

    Tensor twice_kinetic() const {
        std::vector<Tensor> parts(team_.size());
        team_.for_each_domain([&](int domain) {
            Tensor sum;
            for (Span left = share_of(domain); left.size() > 0; ++left.begin) {
                sum += system_.masses[left.begin] * outer(state_.velocities[left.begin], state_.velocities[left.begin]);
            }
            parts[domain] = sum;
        });
        return std::accumulate(parts.begin(), parts.end(), Tensor{});
    }

    Team& team_;
    const System& system_;
    double time_step_;
    StepTimes times_;
    State state_;
    CouplingPlan no_couplings_;
    MolecularForces<Real> forces_;
    Integrator<Real> integrator_;
    std::vector<Vec3d> moved_, trial_velocities_;
    Tensor held_virial_;
};

}  // namespace

template <class Real>
std::unique_ptr<AtomStore> make_ordered_store(const Kernels<Real>& kernels, Team& team, const System& system,
                                              const State& state, const StepPlan& plan) {
    return std::make_unique<OrderedStore<Real>>(kernels, team, system, state, plan);
}

template std::unique_ptr<AtomStore> make_ordered_store(const Kernels<float>&, Team&, const System&, const State&,
                                                       const StepPlan&);
template std::unique_ptr<AtomStore> make_ordered_store(const Kernels<double>&, Team&, const System&, const State&,
                                                       const StepPlan&);

}  // namespace brisk::cpu
