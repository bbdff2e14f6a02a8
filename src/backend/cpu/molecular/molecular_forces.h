#pragma once

#include <deque>
#include <vector>

#include "backend/cpu/molecular/listed_forces.h"
#include "backend/cpu/molecular/part_forces.h"
#include "backend/cpu/molecular/site_shares.h"
#include "base/stopwatch.h"

namespace brisk::cpu {

/// Where the time of molecular steps goes.
struct StepTimes {
    Stopwatch clock;
    double pairs = 0, mesh = 0, listed = 0, search = 0, pruning = 0, sums = 0, update = 0, ghosts = 0;

    /// Adds the time since the last call.
    void charge(double StepTimes::*part) { this->*part += clock.lap(); }

    std::vector<StageTime> stages() const {
        std::vector<StageTime> all{{"Pairs", pairs},   {"Mesh", mesh},       {"Listed", listed}, {"Sums", sums},
                                   {"Search", search}, {"Pruning", pruning}, {"Update", update}};
        if (ghosts > 0) {
            all.push_back({"Ghosts", ghosts});
        }
        return all;
    }
};

/// All forces of a molecular system, summed in the System's order. Vectors have a spare entry at the end. On one
/// of several ranks, forces come from the seen system, and results are complete for the own atoms and the totals.
template <class Real>
class MolecularForces {
public:
    /// The state's virtual sites must be in place.
    MolecularForces(const Kernels<Real>& kernels, Team& team, const System& system, const State& state,
                    const StepPlan& plan, const std::optional<FixedLives>& lives, StepTimes& times);

    const std::vector<Vec3d>& forces() const { return forces_; }
    std::vector<Vec3d>& forces() { return forces_; }

    void set_box(const Box& box);

    /// Places the virtual sites and brings the lists up to date. No atom has moved further than the root of
    /// `squared_step` since the last call. A jump is any move but a time step.
    void follow(std::vector<Vec3d>& positions, double squared_step, bool is_jump);

    /// Forces that only strain constraints are left out unless forces or energies are wanted. With `only_virial` the
    /// totals may lack energies.
    void compute(const std::vector<Vec3d>& positions, std::int64_t step, Fields wanted, bool only_virial = false);

    /// Throws AtomFault unless all forces are finite.
    void require_finite(std::int64_t step) const;

    /// Those energies and virials that are wanted and that the last computation was asked for.
    Frame energies(Fields wanted) const;

    std::vector<ListedPair> listed_pairs() const;
    PairWork pair_work() const;
    std::int64_t searches() const { return parts_.empty() ? 0 : parts_.front().schedule().searches(); }
    double skin() const { return parts_.empty() ? 0 : parts_.front().schedule().search_skin(); }

private:
    struct alignas(cache_line) Domain {
        Tensor site_virial;
        std::int32_t non_finite_force = no_atom;
    };

    const Vec3d* seen(const std::vector<Vec3d>& positions) const;
    void see(const std::vector<Vec3d>& positions);
    void sum(Span all);
    void complete(int domain, const std::vector<Vec3d>& positions, bool checks);
    void complete_over_ranks(Frame& frame, Fields fields) const;

    Team& team_;
    const System &system_, &seen_system_;
    std::vector<Vec3d> seen_positions_;
    StepTimes& times_;
    Box box_;
    std::vector<SiteShare> shares_;
    std::deque<PartForces<Real>> parts_;
    ListedForces<Real> flexible_, rigid_;
    bool always_needs_rigid_;

    Fields computed_;
    bool has_rigid_ = false;
    std::vector<Vec3d> forces_;
    std::vector<Tensor> site_virials_;  ///< By atom, if wanted.
    std::vector<Domain> domains_;
};

}  // namespace brisk::cpu
