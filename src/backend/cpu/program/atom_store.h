#pragma once

#include <memory>
#include <span>
#include <vector>

#include "backend/cpu/kernels.h"
#include "backend/cpu/team.h"
#include "model/step_program.h"
#include "plan/backend.h"

namespace brisk::cpu {

/// Keeps the atoms that a step program works on, and computes their forces.
class AtomStore {
public:
    /// What a program is going to read of the totals.
    enum class Reads { nothing, virial, energy };

    virtual ~AtomStore() = default;

    // These run in a phase, for each domain.

    /// The atom in each lane, or no_atom.
    virtual void list_atoms(int domain, std::vector<std::int32_t>& atoms) const = 0;
    /// It also completes new forces.
    virtual AtomArrays open(int domain) = 0;
    /// Must follow the last change of positions and box, before `renew_lists`.
    virtual void track(int /*domain*/) {}

    virtual bool is_in_order() const = 0;
    virtual const std::vector<Vec3i>& images() const = 0;

    virtual void set_box(const Box& box) = 0;
    /// Returns whether atoms have changed their lanes or images. No atom has moved further than `longest_move`.
    virtual bool renew_lists(double longest_move) = 0;
    /// Takes the positions, images and velocities of another state, as far as it can.
    virtual bool try_reload(const State& state) = 0;

    virtual void compute_forces(std::int64_t step, Fields wanted, Reads reads) = 0;
    /// Until then, all domains must be opened before the results are used.
    virtual bool has_complete_forces() const { return true; }
    /// Of the forces and holds.
    virtual Totals totals() const = 0;
    virtual void require_finite_forces(std::int64_t step) const = 0;

    /// Only atoms that are in order can be held.
    virtual void hold(const HoldByForces& /*hold*/, std::int64_t /*step*/, bool /*wants_virial*/) {}
    virtual void hold(const HoldVelocities& /*hold*/, std::int64_t /*step*/) {}

    /// Without the step and the program's variables.
    virtual Frame snapshot(Fields wanted) = 0;
    virtual std::vector<ListedPair> listed_pairs() const = 0;
    virtual PairWork pair_work() const = 0;
    virtual BackendStatistics statistics() const = 0;
    virtual void reset_times() = 0;
    /// Starts or stops counting time, which all goes to the update unless the store has spent it otherwise.
    virtual void set_timing(bool is_on) = 0;
};

/// For a plan that is not molecular. Atoms stay in their clusters.
template <class Real>
std::unique_ptr<AtomStore> make_clustered_store(const Kernels<Real>& kernels, Team& team, const System& system,
                                                const State& state, const StepPlan& plan);

/// Atoms stay in the System's order.
template <class Real>
std::unique_ptr<AtomStore> make_ordered_store(const Kernels<Real>& kernels, Team& team, const System& system,
                                              const State& state, const StepPlan& plan);

}  // namespace brisk::cpu
